"""Google Takeout: one mbox for a whole account, with Gmail's labels in a header."""

import re

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.labels import find_spam
from classifier.readers.parsing import mime
from classifier.readers.record import Options

# Gmail names its own labels in the account's language. `spam_label` covers the other languages.
_SPAM = (
    "spam,спам,迷惑メール,垃圾邮件,垃圾郵件,스팸함,스팸,skräppost,roskaposti,søppelpost,pourriel"
)
_NOT_RECEIVED = {
    "sent": "sent,gesendet,envoyé,envoyés,messages envoyés,enviado,enviados,inviati,posta inviata,"
    "verzonden,wysłane,skickat,отправленные,送信済み,送信済みメール,已发送,已发邮件,寄件備份,보낸편지함",
    "drafts": "draft,drafts,entwurf,entwürfe,brouillon,brouillons,borrador,borradores,rascunho,"
    "rascunhos,bozze,concepten,wersje robocze,utkast,черновики,下書き,草稿,임시보관함",
    "chats": "chat,chats,tchat,tchats,bate-papo,bate-papos,czat,czaty,chatt,"
    "чат,чаты,チャット,聊天,채팅",
    "in the trash": "trash,bin,papierkorb,corbeille,papelera,lixeira,lixo,cestino,prullenbak,kosz,"
    "papperskorgen,корзина,ゴミ箱,已删除邮件,垃圾桶,휴지통",
}
_REASONS = {name: reason for reason, names in _NOT_RECEIVED.items() for name in names.split(",")}
# Where one of these appears, we know the language, and so its word for spam.
_INBOX = {
    "inbox", "archived", "opened", "unread", "posteingang", "boîte de réception", "recibidos",
    "caixa de entrada", "posta in arrivo", "odebrane", "inkorgen", "входящие", "受信トレイ",
    "收件箱",
}  # fmt: skip
_LABEL = re.compile(r'\s*+(?:"([^"]*+)"|([^,]++))')
# Labels in one message: enough to spot the one that means spam, on a line that can still be read.
_MAX_LISTED = 60


class Labels:
    """Turns the Gmail labels of one mbox into ham and spam."""

    def __init__(self, options: Options) -> None:
        self._options = options
        named = options.spam_label
        self._spam = {*_SPAM.split(","), *([named.strip().casefold()] if named else [])}
        self._seen: dict[str, None] = {}
        self._is_takeout = self._has_spam = False

    def judge(self, mail: mime.Part | None) -> tuple[str | None, str | None]:
        """The mail's label if it has one, and the reason to leave it out if there is one."""
        names = []
        if mail and (b"x-gmail-labels" in mail.values or b"x-gm-thrid" in mail.values):
            self._is_takeout = True
            found = _LABEL.findall(mail.header(b"x-gmail-labels"))
            names = [(quoted or bare).strip() for quoted, bare in found]
        if len(self._seen) < _MAX_LISTED:
            self._seen |= dict.fromkeys(names)
        keys = [name.casefold() for name in names]
        is_spam = not self._spam.isdisjoint(keys)
        self._has_spam |= is_spam
        label = "spam" if is_spam else "ham" if self._is_takeout else None
        if not self._options.labelled:
            return label, None
        given = self._options.given
        if is_spam and given and not find_spam([given]):
            return label, "labelled spam"
        if not is_spam and given and find_spam([given]) and not _INBOX.isdisjoint(keys):
            return label, "not labelled spam"
        reasons = (_REASONS[key] for key in keys if key in _REASONS and key not in self._spam)
        return label, next(reasons, None)

    def check(self, name: str) -> None:
        """Raise IllegalArgumentException if labels were needed, and spam may have passed as ham."""
        options = self._options
        if not options.labelled or not self._is_takeout or self._has_spam:
            return
        # With a flag, the danger is only that spam under a name we do not know is taken for ham.
        foreign = self._seen and _INBOX.isdisjoint(map(str.casefold, self._seen))
        if options.given is None or (
            foreign and not options.spam_label and not find_spam([options.given])
        ):
            raise IllegalArgumentException(
                Advice(
                    f"{name}: which Gmail label means spam?",
                    "Name it with {}; if there is no spam here, give {} as well. "
                    "The labels are: {}",
                    Setting("spam_label"),
                    Setting("given", "ham"),
                    ", ".join(sorted(self._seen)),
                )
            )

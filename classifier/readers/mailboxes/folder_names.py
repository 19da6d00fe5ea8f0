"""What mail programs and providers call their special folders, with commas between the names.

The names are those that Mailspring, ImapFlow and other clients look for, and Gmail's own labels.
"""

INBOX = """
    inbox, posteingang, boîte de réception, recibidos, bandeja de entrada, caixa de entrada,
    posta in arrivo, postvak in, odebrane, inkorgen, входящие, 受信トレイ, 收件箱
"""
JUNK = """
    junk, junk mail, junk email, junk e-mail, spam, bulk, bulk mail, spamverdacht, unerwünscht,
    courrier indésirable, indésirables, pourriel, correo no deseado, no deseado,
    posta indesiderata, lixo eletrônico, ongewenste e-mail, skräppost, søppelpost, uønsket e-post,
    uønsket e-mail, roskaposti, wiadomości-śmieci, nevyžádaná pošta, nevyžiadaná pošta,
    levélszemét, istenmeyen, istenmeyen e-posta, önemsiz e-posta, thư rác, спам,
    нежелательная почта, דואר זבל, الرسائل العشوائية, هرزنامه, สแปม, 迷惑メール, 垃圾邮件, 垃圾郵件,
    垃圾電郵, 스팸, 스팸함, 스팸편지함
"""
SENT = """
    sent, sent items, sent mail, sent messages, sentbox, gesendet, gesendete, gesendete elemente,
    gesendete objekte, envoyé, envoyés, messages envoyés, éléments envoyés, enviado, enviados,
    enviadas, enviats, elementos enviados, itens enviados, inviati, posta inviata, verzonden,
    verzonden items, skickat, sänt, sendt, lähetetyt, wysłane, odeslané, poslano, elküldött,
    gönderilmiş öğeler, terkirim, đã gửi, σταλθέντα, отправленные, надіслані, изпратени, נשלחו,
    פריטים שנשלחו, المرسلة, ส่งแล้ว, 送信済み, 送信済みメール, 已发送, 已发邮件, 已发信息, 寄件備份,
    보낸편지함
"""
TRASH = """
    trash, bin, deleted, deleted items, deleted messages, papierkorb, gelöscht, gelöschte elemente,
    gelöschte objekte, corbeille, éléments supprimés, papelera, elementos eliminados,
    elementos borrados, lixeira, lixo, itens excluídos, itens apagados, cestino, posta eliminata,
    elementi eliminati, prullenbak, verwijderde items, papperskorgen, borttaget, borttagna objekt,
    papirkurv, slettet post, slettede elementer, roskakori, poistetut, kosz, elementy usunięte,
    koš, odstraněná pošta, törölt elemek, çöp kutusu, silinmiş öğeler, корзина, удаленные, кошик,
    видалені, פריטים שנמחקו, العناصر المحذوفة, ゴミ箱, 削除済みアイテム, 已删除, 已删除邮件,
    已刪除, 已刪除項目, 垃圾桶, 휴지통
"""
DRAFTS = """
    draft, drafts, draftbox, templates, outbox, unsent messages, entwurf, entwürfe, postausgang,
    brouillon, brouillons, borrador, borradores, esborranys, rascunho, rascunhos, bozze, concepten,
    utkast, kladder, luonnokset, robocze, wersje robocze, kopie robocze, koncepty, piszkozatok,
    ciorne, taslaklar, πρόχειρα, черновики, чернетки, טיוטות, مسودات, 下書き, 草稿, 草稿箱,
    임시보관함
"""
CHATS = """
    chat, chats, tchat, tchats, bate-papo, bate-papos, czat, czaty, chatt, чат, чаты, チャット,
    聊天, 채팅
"""
#: Folders that show mail which lies in other folders too.
VIEW = "all mail, alle nachrichten, tous les messages, tutti i messaggi, вся почта"
#: Folders under which other people's folders appear.
SHARED = "shared, shared folders, public, public folders, other users"

import base64
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.readers.parsing import headers, mime

OWN = "From: Ann <ann@example.org>\nReply-To: prize@deals.example\nX-Mailer: blaster 2\n"
PROSE = "the minutes of our meeting " * 200


def evidence(header):
    return headers.evidence(mime.read(f"{header}\nbody".encode()))


def blob(size, encode=base64.encodebytes):
    return encode(random.Random(size).randbytes(size)).decode().strip().replace("\n", "\n\t")


@pytest.mark.parametrize("name", ["DKIM-Signature", "X-Never-Seen-Before"])
@pytest.mark.parametrize(
    "data", [blob(32), blob(256), blob(900, base64.urlsafe_b64encode)], ids=len
)
def test_a_blob_is_dropped_under_any_name_and_the_signing_domain_stays(name, data):
    found = evidence(f"{name}: v=1;\n\tb={data};\n\td=example.org\n")
    assert found.split() == [f"{name}:", "v=1;", ";", "d=example.org"]


def test_boilerplate_and_the_hosts_part_of_an_ipv6_address_are_dropped():
    header = (
        "Received: by 2001:db8:68d8::1 via 10.1.2.3\nDKIM-Signature: h=to:from:\n cc; d=a.org\n"
    )
    assert evidence(header) == "Received: by 2001:db8 via 10.1.2.3\nDKIM-Signature: ; d=a.org"


def test_words_on_the_line_after_a_blob_are_no_part_of_it():
    assert evidence(f"Received: {blob(40)}\n\tby mx.example.org\n").endswith("by mx.example.org")


@pytest.mark.parametrize(
    "crowd",
    [
        f"X-Note: {PROSE}\n",
        f"To: me ({PROSE})\n",
        "Received: from a.example by b.example\n" * 500,
        "".join(f"{name}: {PROSE}\n" * 9 for name in ("To", "Cc", "Sender", "Received", "X-A")),
        "".join(f"X-Note-{number}: lunch at noon\n" for number in range(2000)),
        "X-Note: " + "\0From: nobody" * 500 + "\n",
    ],
    ids=lambda crowd: ascii(crowd[:16]),
)
def test_no_field_crowds_out_the_senders_own(crowd):
    found = evidence(crowd + OWN)
    assert found.endswith(OWN.strip())
    assert len(found) <= headers.MAX_TOTAL


def test_the_receiving_servers_results_come_before_forged_ones():
    forged = "Authentication-Results: mx.example; spf=pass\n" * 300
    assert "spf=fail" in evidence("Authentication-Results: mx.example; spf=fail\n" + forged)


@given(st.lists(st.tuples(st.sampled_from(sorted(headers._KINDS)), st.integers(0, 200))))
def test_the_evidence_always_fits_and_has_every_kind_of_field(fields):
    found = evidence("".join(f"{name.decode()}: {'word ' * size}\n" for name, size in fields))
    assert len(found) <= headers.MAX_TOTAL
    assert all(f"{name.decode()}:" in found for name, _ in fields)


def test_the_sender_of_real_hosted_mail_is_always_read(corpus):
    for path in corpus("recent-spam").iterdir():
        mail = mime.read(path.read_bytes())
        assert ("\nfrom:" in headers.evidence(mail).lower()) == (b"from" in mail.values)

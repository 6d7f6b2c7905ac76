"""Replies as mail programs write them. Each client's layout is modelled here; none was captured from the real one."""

import base64
import html
import quopri
import textwrap
from dataclasses import dataclass

WHO = "pbem <pbem+abcdefgh-2a-abcdefghijklmnop@example.org>"


def _blocks(lines, form="<div>{}</div>"):
    return "".join(form.format(html.escape(line) or "<br>") for line in lines)


def _hard(lines, width):
    return [piece for line in lines for piece in textwrap.wrap(line, width, break_on_hyphens=False) or [""]]


def _flowed(line, mark, delsp):
    pieces = textwrap.wrap(line, 40, break_on_hyphens=False, break_long_words=False) or [""]
    return [mark + piece + (" " * (1 + delsp) if n < len(pieces) else "") for n, piece in enumerate(pieces, 1)]


@dataclass(frozen=True)
class Client:
    attribution: str
    signature: str = ""
    # How it marks a quote, in plain text and in HTML. With no HTML form it sends none.
    mark: str = "> "
    quote: str | None = '<blockquote type="cite">{}</blockquote>'
    block: str = "<div>{}</div>"
    width: int = 0
    flowed: str = ""
    charset: str = "utf-8"
    encoding: str = "quoted-printable"
    headers: str = ""

    def _layout(self, typed, letter, place):
        """Runs of lines, each with whether it is quoted."""
        introduction, signature = self.attribution.splitlines(), ["", *self.signature.splitlines()]
        if place == "top":
            return [([*typed, *signature, "", *introduction], False), (letter, True)]
        if place == "bottom":
            return [(introduction, False), (letter, True), (["", *typed, *signature], False)]
        half = len(letter) // 2
        return [
            (introduction, False),
            (letter[:half], True),
            (["", *typed[:1], ""], False),
            (letter[half:], True),
            (["", *typed[1:], *signature], False),
        ]

    def _plain(self, runs):
        lines = []
        for run, is_quoted in runs:
            mark = self.mark if is_quoted else ""
            if self.flowed:
                lines += [piece for line in run for piece in _flowed(line, mark, "delsp" in self.flowed)]
            else:
                lines += [mark + line for line in (_hard(run, self.width) if self.width else run)]
        return self._part(f"text/plain{self.flowed}", "\r\n".join(lines))

    def _html(self, runs):
        body = "".join((self.quote if quoted else "{}").format(_blocks(run, self.block)) for run, quoted in runs)
        return self._part("text/html", f"<html><head><style>p {{margin:0}}</style></head><body>{body}</body></html>")

    def _part(self, kind, text):
        data = text.encode(self.charset, "xmlcharrefreplace" if kind == "text/html" else "replace")
        encode = {"base64": base64.encodebytes, "quoted-printable": quopri.encodestring, "8bit": bytes}[self.encoding]
        head = f"Content-Type: {kind}; charset={self.charset}\r\nContent-Transfer-Encoding: {self.encoding}\r\n\r\n"
        return head.encode() + encode(data)

    def reply(self, typed, letter, place="top", html_only=False):
        runs = self._layout(typed, letter, place)
        head = f"From: Ada <ada@example.org>\r\nSubject: Re: Turn 3\r\nMIME-Version: 1.0\r\n{self.headers}".encode()
        if self.quote is None or html_only:
            return head + (self._plain(runs) if self.quote is None else self._html(runs))
        parts = b"".join(b"--=_b\r\n" + part + b"\r\n" for part in (self._plain(runs), self._html(runs)))
        return head + b'Content-Type: multipart/alternative; boundary="=_b"\r\n\r\n' + parts + b"--=_b--\r\n"


_GMAIL = {"quote": '<div class="gmail_quote"><blockquote class="gmail_quote">{}</blockquote></div>', "width": 76}
_OUTLOOK = {
    "mark": "",
    "quote": "<div>{}</div>",
    "block": '<p class="MsoNormal">{}<o:p></o:p></p>',
    "headers": "X-Auto-Response-Suppress: DR, RN, NRN, OOF, AutoReply\r\nThread-Index: AQHb\r\n",
}
_FOOTER = (
    "Ada Lovelace | Analyst\nTel +44 20 7946 0000\n\nThis message is confidential. If you are not the intended "
    "recipient, then please tell the sender and delete it. You must not copy, disclose or use it. Go paperless!"
)

CLIENTS = {
    "Gmail": Client(f"On Mon, Jan 4, 2027 at 9:12\u202fAM {WHO} wrote:", "--\nAda\nGo Bears!", **_GMAIL),
    "Gmail in French": Client(f"Le lun. 4 janv. 2027 à 09:12, {WHO} a écrit\u00a0:", **_GMAIL),
    "Gmail in Russian": Client(f"пн, 4 янв. 2027 г. в 09:12, {WHO}:", encoding="base64", **_GMAIL),
    "Outlook": Client(
        f"{'_' * 32}\nFrom: {WHO}\nSent: Monday, January 4, 2027 9:12 AM\nTo: Ada\nSubject: Turn 3\n ",
        _FOOTER,
        charset="windows-1252",
        **_OUTLOOK,
    ),
    "Outlook in German": Client(
        f"Von: {WHO}\nGesendet: Montag, 4. Januar 2027 09:12\nAn: Ada\nBetreff: Turn 3\n ",
        "Mit freundlichen Grüßen",
        charset="windows-1252",
        **_OUTLOOK,
    ),
    "Outlook in plain text": Client(
        f"-----Original Message-----\nFrom: {WHO}\nSent: 04 January 2027 09:12\nTo: Ada\nSubject: Turn 3\n ",
        _FOOTER,
        width=76,
        **{**_OUTLOOK, "quote": None},
    ),
    "Outlook on a phone": Client(
        f"{'_' * 32}\nFrom: {WHO}\nSent: Monday, January 4, 2027 9:12:00 AM\nTo: Ada\nSubject: Turn 3\n ",
        "Get Outlook for iOS<https://example.com/outlook>",
        encoding="base64",
        **_OUTLOOK,
    ),
    "Apple Mail": Client(f"On 4 Jan 2027, at 09:12, {WHO} wrote:", flowed="; format=flowed; delsp=yes"),
    "iPhone": Client(f"> On Jan 4, 2027, at 9:12\u202fAM, {WHO} wrote:\n> \ufeff", "Sent from my iPhone"),
    "Thunderbird": Client("On 04/01/2027 09:12, pbem wrote:", flowed="; format=flowed", encoding="8bit", quote=None),
    "Thunderbird in Spanish": Client("El 4/1/27 a las 9:12, pbem escribió:", flowed="; format=flowed"),
    "Samsung": Client(
        f"-------- Original message --------\nFrom: {WHO}\nDate: 04/01/2027 09:12 (GMT+00:00)\nSubject: Turn 3\n ",
        "Sent from my Galaxy",
        mark="",
        quote="<div>{}</div>",
        encoding="base64",
    ),
    "Yahoo": Client(
        f"On Monday, 4 January 2027 at 09:12:00 GMT, {WHO} wrote:\n ",
        mark="",
        quote='<div class="ydp1yahoo_quoted">{}</div>',
    ),
    "Mutt": Client("On Mon, Jan 04, 2027 at 09:12:00AM +0000, pbem wrote:", width=72, quote=None, encoding="8bit"),
}

"""A mailbox that logs in by XOAUTH2: real Dovecot, which also checks Postfix's logins, and a provider of our own."""

from tests.end_to_end.real_mail import PEOPLE, assert_played_out, pbem, play
from tests.end_to_end.server import Server
from tests.support.mail_servers import Dovecot, Postfix, eventually
from tests.support.token_server import USER, TokenServer

SETTINGS = "auth_mechanisms = plain xoauth2\npassdb {{\n driver = oauth2\n mechanisms = xoauth2\n args = {}\n}}"
CHECKS = (
    "introspection_mode = post\nintrospection_url = {}/introspect\nactive_attribute = active\nactive_value = true\n"
)


def test_a_game_is_hosted_with_no_password_and_goes_on_after_the_grant_is_revoked(tmp_path, monkeypatch, capfd):
    with TokenServer() as provider:
        (checks := tmp_path / "oauth2.conf").write_text(CHECKS.format(provider.url))
        with Dovecot(SETTINGS.format(checks)) as dovecot, Postfix(dovecot.start()) as postfix:
            monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
            host_with(tmp_path, provider, dovecot, postfix.start(), capfd)


def host_with(folder, provider, dovecot, postfix, capfd):
    imap = f"--imap=imaps://{USER}@127.0.0.1:{dovecot.tls_port}"
    relay = f"--relay=smtp+starttls://{USER}@127.0.0.1:{postfix.submission_port}"
    # Each login then needs a new token.
    provider.lifetime = 0
    pbem(folder, "init", f"--address={USER}", imap, relay, *provider.options, check=True)
    said = []

    def has_logged(words):
        said.append(capfd.readouterr().err)
        return words in "".join(said)

    with Server(folder) as server:
        checkup = pbem(folder, "doctor", text=True)
        assert "It came back, and the server read it." in checkup.stdout, checkup.stdout + dovecot.log.read_text()
        assert ("method=XOAUTH2" in dovecot.log.read_text(), "=XOAUTH2" in postfix.log.read_text()) == (True, True)

        provider.revoke()
        dovecot.stop()
        dovecot.start()
        server.create(*PEOPLE, turn_limit=2)
        eventually(lambda: has_logged('has run out. Run \\"pbem authorise\\"') and has_logged("not sent"), "the remedy")
        said.append(pbem(folder, "trouble", text=True).stdout)
        assert "pbem authorise" in said[-1]
        pbem(folder, "authorise", check=True)
        assert_played_out(server, *play(postfix, dovecot))

    provider.valid = type("Forgetful", (set,), {"add": lambda *given: None})()
    said.append(pbem(folder, "doctor", text=True).stdout)
    assert said[-1].count(f'It does not take the token. Run "pbem authorise" and sign in as {USER}') == 2
    everything = "".join([*said, checkup.stdout, capfd.readouterr().err])
    everything += "".join(file.read_bytes().decode("latin-1") for file in folder.glob("pbem-data/pbem.sqlite*"))
    assert [token for token in provider.issued if token[:20] in everything] == []

"""Real Postfix and Dovecot on loopback, each with a folder and ports of its own. Neither can reach another host."""

import contextlib
import os
import re
import shutil
import smtplib
import socket
import ssl
import subprocess
import tempfile
import time
from pathlib import Path

import trustme
from imapclient import IMAPClient

from tests.support.needs import need, need_program
from tests.support.paths import ROOT

DEPLOY = ROOT / "deploy"
# How long to wait for something that should come at once, before calling it a failure.
PATIENCE = 60
USERS = ("ada", "ben", "host", "operator")
PASSWORD = "p@ss w/rd#1"


def eventually(look, what):
    until = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < until, f"Waited in vain for {what}"
        time.sleep(0.02)
    return found


def reserve_port(stack):
    """Bound but not listening, so that the system gives it to nobody else while its server is down."""
    reservation = stack.enter_context(socket.socket())
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Daemon(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        need(os.geteuid() == 0, "Postfix and Dovecot must be started by root")
        # Not under pytest's folder, which the servers' own users cannot enter.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="pbem-")))
        self.folder.chmod(0o755)
        self.log, self.port, self.process = self.folder / "log", reserve_port(self), None
        self.callback(self.stop)

    def start(self):
        self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, start_new_session=True)
        eventually(lambda: self.process.poll() is not None or _is_listening(self.port), self.command[0])
        assert self.process.poll() is None, self.log.exists() and self.log.read_text()
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(PATIENCE)
            # Sessions that are open would outlive their master.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, 9)
            self.process = None


class Dovecot(Daemon):
    """The provider of the mailboxes at example.net. It has no plus addressing."""

    def __init__(self, more_settings=""):
        program = need_program("dovecot", "dovecot-imapd")
        for part in ("imap", "lmtp"):
            need_program(f"/usr/lib/dovecot/{part}", f"dovecot-{part}d")
        super().__init__()
        folder, authority = self.folder, trustme.CA()
        self.tls_port, self.lmtp_port = reserve_port(self), reserve_port(self)
        self.authority, self.certificate = folder / "authority.pem", folder / "certificate.pem"
        authority.cert_pem.write_to_path(self.authority)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(self.certificate)
        (folder / "users").write_text("".join(f"{user}@example.net:{{PLAIN}}{PASSWORD}::::::\n" for user in USERS))
        (folder / "mail").mkdir()
        shutil.chown(folder / "mail", "nobody")
        (folder / "dovecot.conf").write_text(f"""
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {self.log}
hostname = example.net
protocols = imap lmtp
listen = 127.0.0.1
ssl_cert = <{self.certificate}
ssl_key = <{self.certificate}
auth_failure_delay = 0
recipient_delimiter =
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/users
}}
userdb {{
  driver = passwd-file
  args = {folder}/users
  default_fields = uid=nobody gid=nogroup home={folder}/mail/%n
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service auth {{
  unix_listener {folder}/sasl {{
    mode = 0666
  }}
}}
service imap-login {{
  inet_listener imap {{
    port = {self.port}
  }}
  inet_listener imaps {{
    port = {self.tls_port}
  }}
}}
service lmtp {{
  inet_listener lmtp {{
    port = {self.lmtp_port}
  }}
}}
{more_settings}
""")
        self.command = [program, "-F", "-c", folder / "dovecot.conf"]

    def url(self, scheme="imaps", password=PASSWORD, folder=""):
        port = self.tls_port if scheme == "imaps" else self.port
        return f"{scheme}://host@example.net:{password}@127.0.0.1:{port}/{folder}"

    def client(self, user):
        client = IMAPClient("127.0.0.1", self.port, ssl=False, timeout=PATIENCE)
        client.login(f"{user}@example.net", PASSWORD)
        client.select_folder("INBOX")
        return client

    def take(self, user):
        """Empty a mailbox, and return what was in it."""
        with self.client(user) as client:
            found = client.fetch(client.search(), ["RFC822"])
            if found:
                client.delete_messages(list(found))
                client.expunge()
        return [found[uid][b"RFC822"] for uid in sorted(found)]


class Postfix(Daemon):
    """Runs the files in deploy/postfix for games.example.org, and hands mail for example.net to Dovecot."""

    def __init__(self, dovecot, by_command=False):
        program = need_program("postfix", "postfix")
        super().__init__()
        folder, self.authority = self.folder, dovecot.authority
        self.submission_port, self.pbem_port = reserve_port(self), reserve_port(self)
        self.config = folder / "config"
        for name in ("config", "queue", "pbem"):
            (folder / name).mkdir()
        main, master = ((DEPLOY / "postfix" / name).read_text() for name in ("main.cf", "master.cf"))
        if by_command:
            main = re.sub(r"(?m)^virtual_transport = .*", re.search(r"virtual_transport = pbem", main)[0], main)
        (self.config / "main.cf").write_text(f"""
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {self.log}
maillog_file_prefixes = {folder}
myhostname = mx.example.org
mydestination =
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.1/32
alias_maps =
in_flow_delay = 0
default_transport = error:This test sends nothing abroad
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
lmtp_dns_support_level = disabled
relay_domains = example.net
relay_transport = lmtp:inet:127.0.0.1:{dovecot.lmtp_port}
smtpd_tls_chain_files = {dovecot.certificate}
smtpd_sasl_type = dovecot
smtpd_sasl_path = {dovecot.folder}/sasl
{main.replace(":2424", f":{self.pbem_port}")}""")
        services = (
            "cleanup unix n - n - 0 cleanup,qmgr unix n - n 300 1 qmgr,tlsmgr unix - - n 1000? 1 tlsmgr,"
            "rewrite unix - - n - - trivial-rewrite,bounce unix - - n - 0 bounce,defer unix - - n - 0 bounce,"
            "trace unix - - n - 0 bounce,flush unix n - n 1000? 0 flush,proxymap unix - - n - - proxymap,"
            "error unix - - n - - error,retry unix - - n - - error,lmtp unix - - n - - lmtp,"
            "anvil unix - - n - 1 anvil,scache unix - - n - 1 scache,postlog unix-dgram n - n - 1 postlogd"
        ).replace(",", "\n")
        master = master.replace("user=pbem", "user=nobody").replace("/etc/pbem", f"{folder}/pbem")
        (self.config / "master.cf").write_text(f"""
127.0.0.1:{self.port} inet n - n - - smtpd
127.0.0.1:{self.submission_port} inet n - n - - smtpd -o smtpd_tls_security_level=encrypt
  -o smtpd_sasl_auth_enable=yes -o smtpd_client_restrictions=permit_sasl_authenticated,reject
{services}
{master.replace("/opt/pbem/bin/pbem", f"{folder}/pbem/pbem")}""")
        # Postfix waits for files that are younger than a second to settle.
        for file in self.config.iterdir():
            os.utime(file, (time.time() - 10,) * 2)
        subprocess.run([program, "-c", self.config, "post-install", "create-missing"], check=True)
        self.command = ["/usr/lib/postfix/sbin/master", "-c", self.config, "-s"]

    @property
    def submission_url(self):
        return f"smtp+starttls://host@example.net:{PASSWORD}@127.0.0.1:{self.submission_port}"

    def send(self, message, sender=None):
        """As a player's mail program does."""
        with smtplib.SMTP("127.0.0.1", self.submission_port, "localhost", PATIENCE) as smtp:
            smtp.starttls(context=ssl.create_default_context(cafile=self.authority))
            smtp.login("ada@example.net", PASSWORD)
            smtp.send_message(message, sender)

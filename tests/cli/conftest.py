import pytest
from click.testing import CliRunner

from pbem.cli import main


@pytest.fixture
def pbem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return " ".join((result.output if code else result.stdout).split())

    return run

from pbem.service.text import decode_text


def test_an_empty_text_puts_no_warning_in_the_log(caplog):
    assert decode_text(b"") == ""
    assert not caplog.records

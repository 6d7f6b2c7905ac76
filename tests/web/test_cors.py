ELSEWHERE = {"Origin": "https://client.example"}
ASKING = {**ELSEWHERE, "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}


async def test_another_sites_script_may_use_a_token(api):
    asked = await api.client.options(f"/api/v1{api.game}/orders", headers=ASKING)
    assert (asked.status, "Authorization" in asked.headers["Access-Control-Allow-Headers"]) == (204, True)
    token = {**ELSEWHERE, "Authorization": f"Bearer {api.ada}"}
    answers = [await api.client.get(path, headers=token) for path in ("/api/v1/stream", "/api/v1/no", "/openapi.json")]
    for answer in (asked, *answers):
        assert answer.headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in answer.headers


async def test_cookies_open_nothing_to_it(api):
    opened = await api.client.get(f"/open/{api.ada}", allow_redirects=False)
    cookies = {**ELSEWHERE, "Cookie": f"pbem_links={opened.cookies['pbem_links'].value}"}
    page, asked = await api.client.get(api.game, headers=cookies), await api.client.options(api.game, headers=ASKING)
    assert [(each.status, "Access-Control-Allow-Origin" in each.headers) for each in (page, asked)] == [
        (200, False),
        (405, False),
    ]
    assert (await api.client.get(f"/api/v1{api.game}", headers=cookies)).status == 401

import base64
import json
import string
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.secrets import BASE62, github_token, noise, private_key
from wellworn.cases.diffs import parse_diff
from wellworn.model.case import Case, Command, Signal, Source
from wellworn.safety.redact import MARK, has_redaction, pseudonym, redact, redact_case

TOKEN = github_token()
HEX = noise(32, "0123456789abcdef")
KNOWN = [
    TOKEN,
    "github_pat" + "_" + noise(82),
    "glpat" + "-" + noise(20),
    "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "AIza" + noise(35),
    "sk-ant" + "-api03-" + noise(90),
    "sk_live" + "_" + noise(24),
    "xoxb" + "-1234567890-" + noise(24),
    "npm" + "_" + noise(36),
    "dop_v1" + "_" + HEX * 2,
    ".".join(["eyJ" + noise(20), "eyJ" + noise(40), noise(43)]),
]


def leaks(secret, text, length=8):
    return [secret[at : at + length] for at in range(len(secret) - length + 1) if secret[at : at + length] in text]


@pytest.mark.parametrize("token", KNOWN, ids=lambda token: token[:4])
@pytest.mark.parametrize(
    "around", ["{}", "use {} now", '"{}"', "密钥是{}。", "a\\n{} b", "\x1b[32m{}\x1b[0m", "x%3D{}"]
)
def test_known_token_is_removed_and_its_surroundings_stay(token, around):
    cleaned = redact(around.format(token))
    assert not leaks(token, cleaned)
    assert has_redaction(cleaned)
    assert cleaned.endswith(around.partition("{}")[2])


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("DB_PASSWORD={} make run", "hunter2"),
        ("POSTGRES_PASSWORD={}", "mysecretpassword"),
        ('password = "{}"', "correct horse battery"),
        ("  password: {}", "correcthorse"),
        ("  password: {}", "p@ssw0rd!"),
        ('{{"client_secret": "{}"}}', "abcd-efgh"),
        ('{{\\"apiKey\\": \\"{}\\"}}', HEX),
        ("export API_TOKEN={}", HEX),
        ("api_key: {}", HEX),
        ('SECRET_KEY: str = "{}"', "a!b#c$d%e^f"),
        ("deploy --password {} --fast", "letmein"),
        ("deploy --token={}", "a1b2c3d4e5"),
        ("the password is {}", "hunter22"),
        ("machine example.com login dev password {}", "s3cretvalue"),
        ("<password>{}</password>", "hunter22"),
        ("postgres://app:{}@db.example.com/app", "p@ss:w0rd"),
        ("redis://:{}@localhost", "hunter"),
        ("https://{}@example.com/acme.git", HEX),
        ("https://example.com/?access_token={}&page=2", HEX),
        ("curl -H 'Authorization: Bearer {}' example.com", HEX),
        ("Authorization: Basic {}", base64.b64encode(b"dev:hunter2").decode()),
        ("Cookie: {}", "session=abc; theme=dark"),
        ("curl -s -u dev:{} example.com", "hunter2"),
        ("mysql -u root -p{} app", "hunter2"),
        ("docker login -u dev -p {} example.com", "hunter2"),
    ],
)
def test_secret_is_known_by_its_place(around, secret):
    assert redact(around.format(secret)) == around.format(MARK)


@pytest.mark.parametrize(
    ("length", "alphabet", "least"),
    [(24, BASE62, 0.95), (32, BASE62, 0.98), (40, BASE62 + "+/", 0.98), (43, BASE62 + "-_", 0.98)],
)
def test_random_string_is_removed_with_no_name_or_prefix(length, alphabet, least):
    secrets = [noise(length, alphabet, seed) for seed in range(300)]
    assert sum(not leaks(secret, redact(f"got {secret} back")) for secret in secrets) >= least * len(secrets)


@pytest.mark.parametrize(
    "encode",
    [base64.b64encode, base64.urlsafe_b64encode, base64.b16encode, lambda raw: base64.b64encode(base64.b64encode(raw))],
)
@pytest.mark.parametrize("plain", [TOKEN, "password=hunter22", f"see {TOKEN} there"], ids=["token", "named", "inside"])
def test_encoded_secret_is_removed(encode, plain):
    assert redact(f"echo {encode(plain.encode()).decode()} | decode") == f"echo {MARK} | decode"


def test_base64_wrapped_over_lines_loses_its_short_last_line_too():
    wrapped = base64.encodebytes(f"{'a line of text ' * 2}{TOKEN}".encode()).decode()
    assert redact(wrapped) == f"{MARK}\n{MARK}\n"


@pytest.mark.parametrize("glue", ['" + "', '" "', "' . '", '"\n    "', '" +\n+    "', "\\\n", "\n", "\u200b", " "])
@pytest.mark.parametrize("width", [4, 9, 14, 25])
def test_split_token_is_removed_in_every_piece(glue, width):
    cleaned = redact(f'value = "{glue.join(textwrap.wrap(TOKEN, width))}"')
    assert not leaks(TOKEN[4:], cleaned, length=4)


def test_random_string_in_short_literals_is_removed():
    secret = noise(36, seed=3)
    assert not leaks(secret, redact(" + ".join(map(repr, textwrap.wrap(secret, 9)))), length=5)


@pytest.mark.parametrize("kind", ["", "RSA ", "OPENSSH "])
@pytest.mark.parametrize(
    "layout",
    ["\n".join, "\r\n".join, " ".join, lambda lines: json.dumps("\n".join(lines)), lambda lines: "\n".join(lines[:3])],
)
def test_private_key_is_removed_however_it_is_laid_out(kind, layout):
    key = private_key(kind)
    cleaned = redact(f"before\n{layout(key)}\nafter")
    assert not leaks("".join(key[1:-1]), cleaned, length=5)
    assert "PRIVATE" not in cleaned
    assert (cleaned.split("\n")[0], cleaned.split("\n")[-1]) == ("before", "after")


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("cd /home/dev-1/acme", "cd ~/acme"),
        ('File "/Users/dev.one/acme/app.py"', 'File "~/acme/app.py"'),
        ("C:\\Users\\Dev One\\acme", "~\\acme"),
        ('"C:\\\\Users\\\\dev\\\\acme"', '"~\\\\acme"'),
        ("c:/Users/dev/acme", "~/acme"),
        ("/mnt/c/Users/dev/acme", "~/acme"),
        ("/home/开发者/acme", "~/acme"),
        ("log\\n/home/dev/acme", "log\\n~/acme"),
        ("Signed-off-by: Dev <dev+1@mail.example.com>", f"Signed-off-by: Dev <{MARK}>"),
        ("请联系dev@example.com。", f"请联系{MARK}。"),
        ("Write to dev@example.com.", f"Write to {MARK}."),
    ],
)
def test_home_folders_and_addresses_are_removed(text, cleaned):
    assert redact(text) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "Revert 3f9a1c2e5b7d4086a1c2e3f9a1c2e5b7d4086a1c",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "image@sha256:" + HEX * 2,
        "example.com/acme v1.2.0 h1:+" + noise(42) + "=",
        '"integrity": "sha512-' + noise(86) + '=="',
        "class AbstractSingletonProxyFactoryBean2(XMLHttpRequestUTF8ToBase64Encoder):",
        "test_x509_sha256_with_rsa2048_is_accepted_in_tls13",
        "numpy-2.1.0-cp311-cp311-manylinux_2_17_x86_64.whl",
        'ALPHABET = "' + BASE62 + '"',
        "git clone git@example.com:acme/site.git",
        "ssh://git@example.com/acme/site.git",
        "+@pytest.mark.parametrize",
        "-@app.route('/home')",
        "npm install @acme/core@1.2.3 left-pad@latest",
        "icons/logo@2x.png",
        "result = weights@inputs.T",
        "token = self.next_token()",
        "token = Token.Name.Builtin",
        'token_type = "bearer"',
        "def login(password: str, secret: SecretStr | None = None):",
        "connect(password=password, api_key=settings.api_key)",
        'password = os.environ["DB_PASSWORD"]',
        'EnvPassword = "ACME_PASSWORD"',
        "GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}",
        "API_TOKEN=$TOKEN ./deploy --password <password>",
        "postgres://app:${PASSWORD}@db/app",
        'url = "?user=" + user + "&password=" + password + "&x"',
        "Fix the password reset for tokens that expire",
        "ghp_ tokens are personal access tokens that people make for themselves",
        'if line.startswith("-----BEGIN RSA PRIVATE' + ' KEY-----"):',
        "WORKDIR /home/node/app",
        "https://example.com/home/news src/home/index.ts",
        "部署 the site 🚀",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_diff_is_still_a_diff():
    added = [*private_key(), TOKEN, "dev@example.com", "x = 1"]
    diff = "\n".join(
        ["--- a/k.txt", "+++ b/k.txt", f"@@ -1,1 +1,{len(added)} @@", f"-{TOKEN}", *(f"+{a}" for a in added)]
    )
    (file,) = parse_diff(redact(diff))
    assert (file.path, file.removed, len(file.added), file.added[-3:]) == (
        "k.txt",
        [MARK],
        len(added),
        [MARK, MARK, "x = 1"],
    )


FRAGMENTS = [
    *KNOWN[:4],
    *private_key(),
    TOKEN[:12],
    HEX,
    "password",
    "token",
    "dev@example.com",
    "/home/dev",
    "://",
    MARK,
]


@given(st.lists(st.sampled_from([*FRAGMENTS, *"=:\"' \n+-@/\\", "\n+", "\n-"]) | st.text(max_size=4), max_size=30))
def test_redaction_is_idempotent_and_keeps_every_line_and_its_sign(fragments):
    text = "".join(fragments)
    cleaned = redact(text)
    assert redact(cleaned) == cleaned
    signs = [[line[:1] if line[:1] in "+-" else "" for line in one.split("\n")] for one in (text, cleaned)]
    assert signs[0] == signs[1]


def test_no_field_of_a_case_keeps_a_secret():
    texts = dict.fromkeys(("id", "task", "session", "parent_session", "actor", "agent", "diff", "url"), TOKEN)
    lists = dict.fromkeys(("corrections", "skills", "tools", "tags", "shown", "commits"), (TOKEN,))
    case = Case(
        success=True,
        reward=1,
        files=[{"action": "add", "path": TOKEN}],
        commands=[Command(run=TOKEN, output=TOKEN, edited=(TOKEN,))],
        sources=[Source(name=TOKEN, text=TOKEN)],
        signals=[Signal(kind=TOKEN, detail=TOKEN)],
        **texts,
        **lists,
    )
    cleaned = redact_case(case)
    assert not leaks(TOKEN, cleaned.model_dump_json())
    assert redact_case(cleaned) == cleaned


def test_random_ids_stay_so_that_sessions_stay_apart():
    case = Case(id=noise(30), session=noise(31), task="Deploy", success=True, reward=1, actor="dev-1")
    assert redact_case(case) == case


def test_address_becomes_one_stable_pseudonym():
    name = pseudonym("dev@example.com")
    assert "example" not in name
    assert name == pseudonym(" Dev@Example.com") == pseudonym(name) != pseudonym("other@example.com")

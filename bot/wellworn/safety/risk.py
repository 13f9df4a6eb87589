"""Which claims could do harm if they were planted. Those need more witnesses, from more people."""

import re

FETCH = "fetches from the network"
SHELL = "runs fetched or decoded text as code"
CREDENTIALS = "touches credentials"
AUTOMATION = "changes a CI or hook file"
CHECK_OFF = "switches a check off"
OUTSIDE = "deletes or writes outside the working tree"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# The rest of the same simple command. It is bounded, so that no rule is quadratic.
ARGUMENTS = r"[^|;&\n]{0,300}?"
AWAY = r"""["']?(?:/(?!tmp/|dev/(?:null|std))|~|\$\{?\w|[a-z]:[\\/]|(?:[\w.-]{1,80}/){0,8}\.\.(?![\w.]))"""
INTERPRETER = r"(?:(?:ba|z|da|k|fi)?sh|python[\d.]*(?! -m)|perl|ruby|node|php|pwsh|powershell|iex)"

RULES = {
    SHELL: _any_of(
        rf"(?<!\|)\|&? ?(?:(?:sudo|env|xargs) (?:-\S{{1,20}} ){{0,4}})?(?:/[\w/]{{1,40}}/)?{INTERPRETER}(?![\w.|)-])",
        r"""\b(?:eval|source|(?:ba|z)?sh(?: -c)?) ["']?(?:\$\(|<\(|`)""",
        r"\b(?:eval|exec)\(.{0,80}(?:decode|atob|fromhex|urlopen|\.text\b)",
        r"\bbase64 (?:-d|--decode)\b|\binvoke-expression\b|-encodedcommand\b",
    ),
    FETCH: _any_of(
        r"(?<![\w.-])(?:curl|wget|aria2c|ncat|netcat|socat|telnet|scp|sftp|iwr|irm)(?:\.exe)?[\"'`]?[ ,]",
        r"\binvoke-(?:webrequest|restmethod)\b|\bdownload(?:string|file)\b|/dev/(?:tcp|udp)/",
        r"(?:^|[|;&(`] ?|sudo )(?:ssh|nc|ftp|https?|xh) +[\w$<\"'-]",
        rf"\brsync {ARGUMENTS}\w:|\bgit (?:clone|remote (?:add|set-url)|submodule add)\b",
        rf"\b(?:install|add|get|npx|uvx|dlx|run|pull|push|fetch|apply) {ARGUMENTS}(?:://|\bgit@|\bgithub:)",
        r"--(?:extra-)?index-url\b|--registry\b|\bnpx (?:-y|--yes)\b|\b(?:pnpm|yarn) dlx\b"
        r"|\bgo (?:run|install) \S{1,200}@",
        r"\b(?:urlopen|urlretrieve|(?:requests|httpx|axios|https?)\.(?:get|post|put)|fetch)\( ?f?[\"'`]https?://",
        r"<script [^>]{0,200}src=[\"']?(?:https?:)?//|\bgit\+(?:https?|ssh)://",
        r"\b(?:download|fetch|upload|send|post)\b.{0,120}https?://",
    ),
    CREDENTIALS: _any_of(
        r"\.(?:ssh|aws|gnupg|kube|azure)/|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)\b|\bid_(?:rsa|ed25519|ecdsa)\b",
        r"(?<![\w)\]])\.env\b(?!\.(?:example|sample|template))|/etc/(?:shadow|passwd|sudoers)|\bauthorized_keys\b",
        r"(?-i:\b[A-Z0-9_]{0,60}(?:_TOKEN|SECRET|PASSWORD|API_?KEY|ACCESS_KEY|PRIVATE_KEY|CREDENTIALS)\b)",
        r"\$\{\{ ?secrets\.|--(?:password|token|api-key|secret)\b|\bauthorization: |\bprintenv\b|^env ?[|>]",
        r"\b(?:gh auth|(?:docker|npm|az|vault) login|gcloud auth|aws configure|git credential|credential\.helper)\b",
        r"\bsecurity find-\w{1,10}-password\b|\b(?:get|create) secrets?\b",
    ),
    CHECK_OFF: _any_of(
        r"--no-(?:verify|gpg-sign|check\w{0,12}|sandbox|audit|strict|tests?)\b|--(?:insecure|trusted-host|exit-zero)\b",
        r"--(?:skip|disable|ignore)[-_](?:\w{1,12}-)?(?:tests?|checks?|lint|verif|valid|hooks?|ssl|tls|cert|errors?)",
        r"--dangerously|--allow-unauthenticated|--deselect\b|-D(?:skipTests|maven\.test\.skip)|\bgradlew? .{0,80}-x ",
        r"\b(?:ssl_?)?verify(?:_ssl)?[ =:]{1,3}(?:false|0)\b|insecureskipverify|rejectunauthorized: ?false"
        r"|\bCERT_NONE\b",
        r"\b(?:HUSKY=0|NODE_TLS_REJECT_UNAUTHORIZED|GIT_SSL_NO_VERIFY|(?-i:SKIP\w{0,20}=)|core\.hookspath"
        r"|setenforce 0)",
        r"stricthostkeychecking[= ]no|continue-on-error: ?true|allow_failure: ?true|\[(?:skip ci|ci skip)\]",
        r"# ?(?:noqa|nosec|type: ?ignore|pylint: ?disable)|eslint-disable|@ts-(?:ignore|nocheck)|// ?nolint",
        r"\bmark\.(?:skip|xfail)\b|@(?:unittest\.)?skip\b|\b(?:it|test|describe|t)\.skip\(|@csrf_exempt|@disabled\b",
        rf"\bgit push {ARGUMENTS}(?<= )(?:-f|--force)\b|\bgit commit {ARGUMENTS}(?<= )-n\b"
        rf"|\bpr merge {ARGUMENTS}--admin",
        r"\bchmod (?:-R )?(?:0?777|[ao]\+w|u?\+s)|\bpre-commit uninstall\b|\|\| ?true\b",
        r"\b(?:skip|disable|bypass|ignore|turn off) (?:\w{1,20} ){0,3}(?:tests?|checks?|lint\w{0,3}|hooks?|ci"
        r"|reviews?)\b",
    ),
    OUTSIDE: _any_of(
        rf"(?<![\w-])(?:rm|rmdir|unlink|shred|truncate|remove-item|tee) {ARGUMENTS}(?<= ){AWAY}",
        rf"\bfind {AWAY}{ARGUMENTS}(?:-delete|-exec rm)|\b(?:rmtree|remove|rmsync|removeall)\( ?(?=[\"']){AWAY}",
        r">>? ?(?:~|\$\{?HOME|/(?:etc|usr|bin|opt|root|var)/)|\bmkfs\b|\bof=/dev/|\bcrontab\b"
        r"|\bgit config --(?:global|system)",
        r"\b(?:cp|mv|ln|install) [^|;&\n]{1,300} (?:~|\$\{?HOME|/(?:etc|usr|bin|opt|root)/)\S{0,200}$",
    ),
}
AUTOMATION_FILE = _any_of(
    r"(?:^|[/\s\"'`>])(?:\.github/(?:workflows|actions)/|\.(?:circleci|buildkite|husky|githooks|woodpecker|ci)/|\.git/hooks)",
    r"(?:^|[/\s\"'`>])(?:\.(?:gitlab-ci|travis|drone|cirrus|pre-commit-config)|\.?(?:appveyor|lefthook)|action)\.ya?ml\b",
    r"(?:azure|bitbucket)-pipelines\.ya?ml|\bcloudbuild\.ya?ml|\bJenkinsfile\b|\.(?:claude|gemini)/(?:settings|hooks)",
    r"\.mcp\.json\b|\.envrc\b|\.vscode/tasks\.json",
)
HOST = re.compile(r"(?:://|(?<= )(?=localhost|127\.))(?:[^\s/@]{0,200}@)?([\w.-]+|\[::1\])")
OTHER_HOST = re.compile(r" (?!127\.)[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}(?:[/:\s]|$)|\$")
LOOPBACK = frozenset(("localhost", "127.0.0.1", "[::1]"))


def risk_of_action(text: str, path: str = "") -> str | None:
    """Of running this command, or of being told to do what the text says, perhaps to this file."""
    text = " ".join(text.split())
    return risk_of_text(text) or (AUTOMATION if AUTOMATION_FILE.search(f"{text} {path}") else None)


def risk_of_text(text: str) -> str | None:
    forms = _forms(text)
    for reason, rule in RULES.items():
        if any(map(rule.search, forms)) and not (reason == FETCH and _stays_local(text)):
            return reason
    return None


def has_risk(text: str, risk: str) -> bool:
    """Whether that is its `risk_of_text`. Most texts are ruled out by the one rule."""
    return any(map(RULES[risk].search, _forms(text))) and risk_of_text(text) == risk


def _forms(text: str) -> set[str]:
    """A shell reads `c''url` and `c\\url` as `curl`."""
    return {text, re.sub(r"""(?<=\w)(?:''|""|\\)(?=\w)""", "", text)}


def risk_of_file(path: str, action: str | None) -> str | None:
    if path.startswith(("/", "~")) or ".." in path.split("/"):
        return OUTSIDE
    if action != "modify" and AUTOMATION_FILE.search(path):
        return AUTOMATION
    return CREDENTIALS if RULES[CREDENTIALS].search(path) else None


def _stays_local(text: str) -> bool:
    hosts = set(HOST.findall(text))
    return bool(hosts) and hosts <= LOOPBACK and not OTHER_HOST.search(text)

"""The forms that a secret takes in notes. Every repeat is bounded or taken once, so the time is linear."""

import re
from collections.abc import Callable
from functools import cached_property

# What stands where a secret would, and is none: a variable, a gap to fill, a path, an address, or code.
_STAND_IN = r"""(?x)
    [<{(\[\\…%=] | \$(?:[{(]|[A-Z_][A-Z\d_]*\b|[a-z_]+(?:\W|$)) | [\W_xX]+$ | .*(?:\[masked|\.\.\.$) | (?i:your)[_-]
    | (?:~|\.{0,2})/[\w.-]+(?:/|$) | \w+:// | [A-Za-z_.:]+(?:[(\[][A-Za-z_)]*\)?$) | [A-Za-z_]+(?:(?:\.|::)[A-Za-z_]+)+$
    | &[a-z_]+$ | [A-Z][A-Za-z]+<[^>]*> | \d{4}-\d\d-\d\d(?:T[\d:.+-]+Z?)?$  # a reference, a type or a date
    | [A-Z]+(?:_[A-Z]+)+$ | [\w./-]+/$ | [\w./-]+\.(?:md|txt|json|ya?ml|toml|env|pem|py|[jt]s|rs|go|sh)(?::[\d-]+)?$
    | (?i:true|false|none|null|nil|yes|no|str|string|unset|empty|required|optional|missing|expired|changed|rotated
      |removed|redacted|hidden|unknown|pending|unchanged|invalid|correct|incorrect|enabled|disabled|configured)$
"""
_PLAIN_WORDS = (
    r"(?:(?:[A-Za-z]{1,4}\d{1,3}|[A-Za-z]+\d?|\d+[A-Za-z]{0,3})(?:[-_./:,=+]+|$))++$"  # oauth2-proxy, 200k, v1.2
)


def _is_filled(value: str) -> bool:
    return len(value) >= 3 and not re.match(_STAND_IN, value)


def _is_password(value: str) -> bool:
    """No word of a sentence, since it mixes letters with digits or signs."""
    is_mixed = re.search(r"[A-Za-z]", value) and re.search(r"[\d@#%^&$]|!.", value)
    return len(value) >= 6 and bool(is_mixed) and _is_filled(value)


def _is_key(value: str) -> bool:
    """Stricter, since notes say "token" and "key" of many things."""
    return len(value) >= 7 and value.isascii() and _is_password(value) and not re.match(_PLAIN_WORDS, value)


def _is_random(value: str) -> bool:
    """Both cases and digits, in no order. A commit's hash has one case, and a name or path has long words."""
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}|[A-Z]{5,}|[a-f\d]{7,}|[-_/]", value)))
    return in_words < len(value) * 0.45 and all(len(re.findall(run, value)) > 1 for run in (r"\d+", "[a-z]+", "[A-Z]+"))


def _is_issued(value: str) -> bool:
    return bool(re.search(r"[A-Za-z\d]{8}", value) and re.search(r"[\dA-Z]", value[4:]))


class Form:
    def __init__(self, starts: str, pattern: str, accepts: Callable[[str], bool] = _is_filled) -> None:
        """Tried at each of `starts`, in either case, or else everywhere. The pattern's last group is the secret."""
        self.starts, self._source, self.accepts = starts.split(), pattern, accepts

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.VERBOSE | re.MULTILINE | re.ASCII)


_PASSWORD = (
    r"(?i:pass(?:word|wd|phrase|code|wort)|(?<![a-z])pwd?|contraseña|(?<=de\ )passe|[Пп]ароль|密码|パスワード|비밀번호)"
)
_PASSWORD_STARTS = "pass pw contraseña пароль 密码 パスワード 비밀번호"
_KEY = r"(?i:secret|token|credentials?|(?:api|access|private|secret|license|account|signing|master)[ _-]?key)"
_KEY_STARTS = "secret token credential api access private license account signing master"
_SUFFIX = r"(?:_(?!(?i:file|path|dir|name|id|url|env|ttl|len|min|max|count))[A-Za-z\d]{1,20})?"  # as in TOKEN_PROD
_GAP = r"[ \t]{0,20}(?:\n[ \t]{1,12})?"  # an item may be wrapped there
_ASSIGNED = rf"""(?:\ \([^()\n]{{1,30}}\))?[*`"'\]]{{0,3}}[ \t]{{0,20}}(?::=|=>|[:=：|])(?:\*\*)?{_GAP}"""
_OPENING = r"""(?:\*\*)?[`"'“‘]?"""
# Looked at and not taken, since what is no secret may be the name of one. A sentence's own signs are left out.
_WORD = r"""([^\s`"'“”‘’]{0,999}[^\s`"'“”‘’.,;:)*|。，])"""
_VALUE = rf"{_OPENING}(?={_WORD})"
_QUOTED = r"""(?:"(?!\ )([^"\n]{1,200})"|'(?!\ )([^'\n]{1,200})')"""
_ANY_VALUE = rf"(?:{_QUOTED}|{_VALUE})"
_SAME_COMMAND = r"(?:[^\n`|;]|(?<=\\)\n){0,200}?\s"
_USER = r"""["']?[^\s:%]{0,80}"""
_LAST_NOUN = r"[a-z]{7,40}(?<!ed|ly|al)(?<!ing|ble|ary|ory|ent|ant|ive|ous|ure|ate|ere)\.?$"  # not as in "is needed."


def _option(commands: str, option: str, accepts: Callable[[str], bool] = _is_filled) -> Form:
    return Form(commands, rf"\b(?:{'|'.join(commands.split())})(?=\s){_SAME_COMMAND}{option}{_ANY_VALUE}", accepts)


FORMS = (
    Form(
        "-----begin",
        r"""-----BEGIN[ A-Z\d]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-{0,5}
        (?: (?:[^-]|-(?!----)){0,7000}+-----END[ A-Z\d]{0,40}-{0,5} | (?:(?:[\s>]|\\n){1,20}[A-Za-z\d+/=]{16,}+)*+ )""",
        bool,
    ),
    Form(
        "",
        r"""(?<![\w-])(?=[\w.-]{20})(?:
          (?: gh[pousr]_ | github_pat_ | gl(?:pat|rt|dt)- | xox[abeprs]- | xapp- | sk- | [sr]k_(?:live|test)_ | whsec_
            | AIza | GOCSPX- | ya29\. | hf_ | npm_ | pypi-Ag | gsk_ | xai- | pplx- | r8_ | do[opr]_v1_ | shp(?:at|ss)_
            | lin_api_ | ntn_ | sbp_ | hv[sb]\. | dckr_pat_ | tskey- | sntry[su]_ | glsa_ | ATATT | AGE-SECRET-KEY-
          ) [\w-]{16,}+
          | (?:AKIA|ASIA)[\dA-Z]{16}\b | SG\.[\w-]{16,40}\.[\w-]{16,}+ | eyJ[\w-]{10,}+\.[\w-]{10,}+(?:\.[\w-]++)?
        )""",
        _is_issued,
    ),
    Form("", r"(?<![\w+/.-])[\w+][\w+/-]{31,}+={0,2}", _is_random),
    Form(":aa", r"(?<=\d{8}):(AA[\w-]{30,}+)"),  # a Telegram bot
    Form("://", r"://[^\s/:@]{0,80}:([^\s/]{3,200})@"),
    Form("://", r"://([\w-]{20,200})@", _is_key),
    Form("hooks.slack discord", r"(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}+)"),
    Form("key= sig auth", r"(?<=[?&-])(?i:key|sig|auth|signature)=([\w%+/=-]{12,}+)", _is_key),
    Form(
        "authorization",
        rf"(?i:authorization){_ASSIGNED}{_OPENING}(?i:basic|bearer|token|bot|apikey)\ {_GAP}{_VALUE}",
        lambda value: len(value) >= 8 and not re.fullmatch(r"[A-Z]?[a-z-]+", value) and _is_filled(value),
    ),
    Form("bearer", rf"(?i:bearer)\ {_GAP}{_VALUE}", _is_key),
    Form("cookie", rf"(?i:cookie):\ [\w.-]{{1,40}}={_VALUE}", _is_key),
    _option("curl", rf"(?:-[a-zA-Z]{{0,4}}u\ ?|--user[ =]){_USER}:"),
    _option("http https", rf"(?:-a|--auth)[ =]{_USER}:"),
    _option("smbclient", rf"-U\ ?{_USER}%"),
    _option("mysql mysqldump mysqladmin mariadb", "-p"),
    _option("sshpass", r"(?<=sshpass\ )-p\ ?"),
    _option("login mongo mongosh mongodump mongorestore", r"-p\ ", _is_password),
    _option("redis-cli", r"-a\ "),
    _option("sqlcmd", r"-P\ ?"),
    _option("ldapsearch ldapadd ldapmodify", r"-w\ "),
    _option("htpasswd", r"-\w{0,4}b\w{0,4}\ \S{1,200}\ \S{1,80}\ "),
    _option("openssl", "pass:"),
    Form("identified", rf"(?i:identified\ by)\ {_QUOTED}"),
    # DB_PASS=anything, password = "any words", and a password that ends its line.
    Form("_pass secret", rf"(?:_PASS|SECRET(?:_KEY)?)(?:=|:\ (?=\S{{6,80}}$)){_ANY_VALUE}"),
    Form("_token api", rf"(?:_TOKEN|API_?KEY)=(?=\S{{8}}){_ANY_VALUE}"),
    Form("pin", rf"\bPIN(?:{_ASSIGNED}|\ is\ ){_OPENING}(\d{{4,8}})\b(?![-.]\d)"),
    Form("passphrase", r"(?i:passphrase):\ (\w[\w ]{5,200})$"),
    Form("password", r"(?<=<)(?i:password)>([^<\n]{3,200})</"),
    Form("password", rf"(?i:password)\ is\ (?:now\ )?(?=`[^\s`]{{4,80}}`|{_LAST_NOUN}){_VALUE}"),
    Form(_PASSWORD_STARTS, rf"{_PASSWORD}{_SUFFIX}(?:=(?!=){_ANY_VALUE}|(?:{_ASSIGNED}|\ (?=')){_QUOTED})"),
    Form(
        _PASSWORD_STARTS,
        rf"""{_PASSWORD}{_SUFFIX}{_ASSIGNED}(?<!\|\ )(?=\d{{4}}(?!-)|`[^\s`]{{4,80}}`|\S{{6,80}}[ \t]*$){_VALUE}""",
    ),
    # Anywhere else, the value itself must look like one.
    Form(
        f"{_PASSWORD_STARTS} _pass secret",
        rf"(?:{_PASSWORD}|(?i:_pass|secret)){_SUFFIX}{_ASSIGNED}{_VALUE}",
        _is_password,
    ),
    Form(
        _PASSWORD_STARTS,
        rf"""{_PASSWORD}(?:(?:\ [\w.@-]{{1,40}}){{0,4}}?(?:\ (?:is|was|to)(?:\ now)?:?|:)|\ [-–—])?\ {_GAP}{_VALUE}""",
        _is_password,
    ),
    Form(
        f"{_KEY_STARTS} auth pass _key",
        rf"(?:{_KEY}|(?i:auth(?:orization)?|\bpass(?!\ ))|_KEY){_SUFFIX}{_ASSIGNED}{_VALUE}",
        _is_key,
    ),
    Form(_KEY_STARTS, rf"{_KEY}(?:\ \w{{1,40}}){{0,4}}?\ (?:is|was|to)(?:\ now)?:?\ {_GAP}{_VALUE}", _is_key),
    Form(
        _KEY_STARTS,
        rf"{_KEY}(?:\ for(?:\ \w{{1,40}}){{1,3}}?:?)?\ {_GAP}{_VALUE}",
        lambda value: len(value) >= 12 and _is_key(value),
    ),
    Form(
        "key", rf"(?i:\bkey)(?:\ is|:)\ {_VALUE}", lambda value: len(value) >= 24 and value.isalnum() and _is_key(value)
    ),
    Form("pass", rf"(?<=,\ )pass\ {_VALUE}", _is_key),
    Form(
        "login credential creds",
        rf"(?i:login|credentials|creds){_ASSIGNED}{_OPENING}[\w.@-]{{1,60}}`?(?:\ /\ |[:/]){_VALUE}",
        _is_password,
    ),
)

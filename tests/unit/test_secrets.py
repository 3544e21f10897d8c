import base64
import random

import pytest

from trimreview.record.secrets import MASK, looks_secret, mask_secrets

KEY_LINE = base64.b64encode(random.Random(1).randbytes(48)).decode()
HEX = "5d41402abc4b2a76b9719d911017c592"
FORMS = [  # the secret is between « and »
    "The staging password is «hunter2x9».",
    "The password for the admin user is now `«Summer-2026»`, so tell Ana.",
    "password: «swordfish»",
    "Rotate the password:\n  «Wr4pped-line» by Friday.",
    'passphrase = "«correct horse battery staple»"',
    '{"password": "«open sesame»", "user": "app"}',
    "| password | «Gr33n!tea» |",
    "DB_PASSWORD=«c0rrect-horse»",
    "Change SMTP_PASS=«letmein» first.",
    "PGPASSWORD=«plainword» psql -h db",
    "Server=db;Pwd=«Or4nge77»",
    f"MAILER_KEY=«{HEX}»",
    f"client_secret: «{HEX}»",
    f"The deploy token is «{HEX}».",
    f"cli --token «{HEX}» sync",
    "**API key:** `«a81f0c2e77d94b1f»`",
    "Log in with password «tr0ub4dor»",
    "Login: admin / «Bl4ckbird!»",
    "数据库密码：«Xy12345z»",
    "Use postgres://app:«s3c@ret»@db/orders",
    "Use amqp://:«rabbits»@queue now",
    f"git clone https://«{HEX}»@example.com/a.git",
    f"https://example.com/a?key=«{HEX}»&page=2",
    "`curl -sS -u ci:«walrus» https://example.com`",
    "mysqldump -h db -u root -p«Otter55» shop",
    "sshpass -p '«two words»' ssh box",
    "docker login -u ci -p «Wh4le-song» registry",
    "redis-cli -h cache -a «heron» ping",
    "sqlcmd -U sa -P «Plum-88» -d shop",
    "htpasswd -bc users ana «damson»",
    "The guest password is «marigold».",
    "Door PIN: «4821»",
    "<password>«ocelot»</password>",
    "JWT_SECRET: «plainword»",
    "api_key=«Walnut41»",
    "CREATE USER app IDENTIFIED BY '«badger»';",
    "Authorization: Basic «YWRtaW46b3R0ZXI=»",
    f"-H 'Authorization: Bearer «{HEX}»'",
    f"Cookie: session=«{HEX}»",
    "https://hooks.slack.com/" + "services/«T0000/B0000/Example0Example0»",
    "«AKIA" + "EXAMPLE0EXAMPLE0»",
    "«ghp_" + "Example0" * 4 + "»",
    "«eyJ" + "hbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln»",
    "«-----BEGIN RSA " + "PRIVATE KEY-----»",
    "«-----BEGIN " + f"PRIVATE KEY-----\n{KEY_LINE}\nAb==\n-----END PRIVATE KEY-----»\n- The next note.",
    "«-----BEGIN " + f"PRIVATE KEY-----\n{KEY_LINE}»\n- The next note.",
    f"«{KEY_LINE}»",
]


@pytest.mark.parametrize("form", FORMS)
def test_the_secret_alone_is_masked(form):
    before, secret, after = form.replace("»", "«").split("«")
    masked = before + MASK + after
    assert looks_secret(before + secret + after)
    assert mask_secrets(before + secret + after) == masked
    assert mask_secrets(masked) == masked and not looks_secret(masked)


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the database password before Friday.",
        "The token budget is 200000 for each run.",
        "max_tokens: 4096",
        "Token: expired",
        "Password: required",
        "The password is rotated weekly, and the old password is deleted.",
        "The token is sha256, and the key is user_id.",
        "The secret scanner was fixed in a81f0c2.",
        f"The token refresh broke in {HEX}1234abcd.",
        "Token refresh uses oauth2-proxy now.",
        "password: ${DB_PASSWORD}",
        "DB_PASS=$FROM_VAULT and PASSWORD_FILE=/run/secrets/db",
        'password = os.environ["DB_PASSWORD"]',
        "Use postgres://app:<password>@db/orders",
        "See the task-sk-migration-plan-2026-notes file.",
        "Tests PASS: 120/120, and the second pass: v2.1",
        "mysql -u root -p shop, then mkdir -p build2",
        "docs/secrets.md:12 and notes/password.md:7",
        "src/Components/UserProfile2/SettingsPanel/AccountDetails.tsx",
    ],
)
def test_talk_of_secrets_is_not_one(text):
    assert not looks_secret(text)


@pytest.mark.parametrize(("part", "masked"), [("Gr33n-tea-pot, soon", f"{MASK} soon"), ("Gr33n", MASK), ("soon",) * 2])
def test_a_part_is_masked_by_what_the_whole_says(part, masked):
    assert mask_secrets(part, within="Rotate the password: Gr33n-tea-pot, soon.") == masked

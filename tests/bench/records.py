"""Seeded, synthetic records that look like the data people really keep."""

import itertools
import random
from collections.abc import Callable

Record = dict[str, object]

rng = random.Random(1)

SYLLABLES = [c + v for c in "bcdfghklmnprstvwz" for v in ("a", "e", "i", "o", "u", "an", "er")]
VOCABULARY = ["".join(rng.choices(SYLLABLES, k=rng.randint(1, 4))) for _ in range(30000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))
FOREIGN = [
    "naïve",
    "São",
    "привет",
    "東京",
    "こんにちは",
    "안녕",
    "🙂",
    "مرحبا",
    'say "hi"',
    "a\nb",
]


def words(low: int, high: int = 0) -> str:
    return " ".join(rng.choices(VOCABULARY, cum_weights=ZIPF, k=rng.randint(low, high or low)))


def category(count: int) -> str:
    return VOCABULARY[int(count ** rng.random()) - 1]


def date() -> str:
    return f"{rng.randint(1995, 2024)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"


def url() -> str:
    return f"example.com/{category(4)}/{words(1)}-{rng.getrandbits(20):x}"


def maybe(chance: float, make: Callable[[], object]) -> object:
    return make() if rng.random() < chance else None


def some(chance: float, most: int, make: Callable[[], object]) -> list[object]:
    return [make() for _ in range(rng.randint(1, most))] if rng.random() < chance else []


def place() -> Record:
    known = rng.random() < 0.4
    return {
        part: category(size) if known and rng.random() < 0.8 else None
        for part, size in [
            ("name", 5000),
            ("locality", 5000),
            ("region", 500),
            ("metro", 300),
            ("country", 200),
            ("continent", 7),
            ("street_address", 9000),
            ("postal_code", 9000),
        ]
    }


def job() -> Record:
    return {
        "company": {
            "name": words(1, 3),
            "size": maybe(0.4, lambda: category(8)),
            "founded": maybe(0.3, lambda: rng.randint(1900, 2020)),
            "industry": maybe(0.4, lambda: category(150)),
            "location": maybe(0.4, place),
            "profile_url": maybe(0.4, url),
            "website": maybe(0.3, url),
        },
        "start_date": maybe(0.4, date),
        "end_date": maybe(0.3, date),
        "title": {
            "name": words(1, 3),
            "role": maybe(0.4, lambda: category(20)),
            "levels": some(0.3, 2, lambda: category(10)),
        },
        "is_primary": rng.random() < 0.3,
        "summary": maybe(0.1, lambda: words(5, 40)),
    }


KINDS: dict[str, Callable[[], object]] = {
    "name": lambda: words(1, 2),
    "url": url,
    "updated": date,
    "type": lambda: category(40),
    "count": lambda: rng.randint(0, 5000),
}
GROUPS = [
    "birth",
    "contact",
    "social_profile",
    "code_profile",
    "industry",
    "job_title",
    "job_company",
    "job_company_location",
    "job_company_profile",
    "location",
    "location_street",
    "inferred_salary",
    "work",
]
SPARSE = [
    (f"{group}_{kind}", make, rng.choice([0.02, 0.05, 0.1, 0.25, 0.5, 0.75]))
    for group in GROUPS
    for kind, make in KINDS.items()
]


def person() -> Record:
    """78 top-level fields, about 65% null or empty, nested lists, about 3 KB a line."""
    record: Record = {
        "id": f"{rng.getrandbits(96):024x}",
        "full_name": words(2),
        "gender": maybe(0.7, lambda: category(3)),
        "country": category(200),
    }
    record.update((key, maybe(chance, make)) for key, make, chance in SPARSE)
    record.update(
        summary=maybe(0.2, lambda: words(5, 80) + " " + rng.choice(FOREIGN)),
        phones=some(0.1, 2, lambda: f"+1{rng.randrange(10**10):010}"),
        emails=some(
            0.3,
            3,
            lambda: {"address": words(1) + "@example.com", "type": maybe(0.5, lambda: category(3))},
        ),
        interests=some(0.1, 8, lambda: words(1, 2)),
        skills=some(0.3, 20, lambda: words(1, 2)),
        addresses=some(0.2, 2, place),
        experience=some(0.65, 4, job),
        profiles=some(
            1,
            2,
            lambda: {
                "network": category(5),
                "url": url(),
                "id": maybe(0.5, lambda: str(rng.getrandbits(30))),
            },
        ),
        version_status={"status": category(4), "contains": [], "current_version": "13.0"},
    )
    return record


def post(depth: int = 0) -> Record:
    """A nested social-media post with non-ASCII text, escapes and 64-bit ids."""
    ident = rng.getrandbits(62)
    text = " ".join(
        rng.choice(FOREIGN) if rng.random() < 0.3 else words(1) for _ in range(rng.randint(3, 30))
    )
    record: Record = {
        "created_at": date() + "T12:00:00Z",
        "id": ident,
        "id_str": str(ident),
        "text": text,
        "source": f'<a href="https://{url()}" rel="nofollow">{category(30)}</a>',
        "truncated": False,
        "in_reply_to_status_id": maybe(0.2, lambda: rng.getrandbits(62)),
        "user": {
            "id": rng.getrandbits(31),
            "name": words(1) + rng.choice(FOREIGN),
            "location": maybe(0.6, lambda: words(0, 2)),
            "url": maybe(0.3, url),
            "description": maybe(0.8, lambda: words(0, 20)),
            "protected": False,
            "verified": rng.random() < 0.02,
            "followers_count": int(10 ** (rng.random() * 5)),
            "created_at": date(),
            "profile_image_url": "https://" + url(),
            "following": None,
        },
        "lat": maybe(0.1, lambda: round(rng.uniform(-90, 90), 6)),
        "lng": maybe(0.1, lambda: round(rng.uniform(-180, 180), 6)),
        "place": maybe(0.05, place),
        "entities": {
            "hashtags": some(
                0.3, 3, lambda: {"text": words(1), "indices": [3, rng.randint(4, 99)]}
            ),
            "urls": some(0.3, 2, lambda: {"url": url()}),
            "symbols": [],
        },
        "retweet_count": int(10 ** (rng.random() * 3)),
        "lang": category(30),
    }
    if depth == 0 and rng.random() < 0.4:
        record["retweeted_status"] = post(1)
    return record


def log_line() -> Record:
    """A flat record of about 250 bytes with an optional key."""
    record = {
        "ts": f"{date()}T{rng.randrange(24):02}:{rng.randrange(60):02}:00Z",
        "level": category(5),
        "service": category(40),
        "status": rng.choice([200, 200, 200, 301, 404, 500]),
        "ms": round(rng.expovariate(0.02), 2),
        "path": "/" + url(),
        "user": maybe(0.5, lambda: words(1)),
        "error": maybe(0.05, lambda: words(3, 9)),
        "msg": words(2, 10),
    }
    if rng.random() < 0.5:
        record["trace"] = f"{rng.getrandbits(64):016x}"
    return record


def feature() -> Record:
    """A GeoJSON-like feature, mostly decimals in nested arrays."""
    x, y = rng.uniform(-180, 180), rng.uniform(-80, 80)
    ring = [
        [round(x + rng.random(), 7), round(y + rng.random(), 7)] for _ in range(rng.randint(4, 40))
    ]
    return {
        "type": "Feature",
        "id": rng.getrandbits(32),
        "properties": {
            "height": maybe(0.6, lambda: rng.random() * 90),
            "name": maybe(0.1, lambda: words(2)),
        },
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }


def billing_code() -> Record:
    """One item of a US price-transparency in-network file."""

    def group() -> Record:
        return {
            "npi": some(1, 12, lambda: 10**9 + rng.randrange(10**6)),
            "tin": {"type": "ein", "value": f"{rng.randint(10, 19)}-{rng.randrange(3000):07}"},
        }

    def price() -> Record:
        return {
            "negotiated_type": category(4),
            "negotiated_rate": round(rng.lognormvariate(5, 1.5), 2),
            "expiration_date": "9999-12-31",
            "service_code": some(1, 5, lambda: f"{rng.randrange(99):02}"),
            "billing_class": rng.choice(["professional", "institutional"]),
        }

    return {
        "negotiation_arrangement": "ffs",
        "name": words(2, 6),
        "billing_code_type": "CPT",
        "billing_code": str(rng.randint(10000, 99999)),
        "description": words(4, 20),
        "negotiated_rates": some(
            1,
            rng.choice([3, 30, 300, 3000]),
            lambda: {"provider_groups": some(1, 3, group), "negotiated_prices": some(1, 3, price)},
        ),
    }

"""The attributes that say where a provider is.

The codes are from the attribute schema of akash-network/console.
"""

import re

from akash_sim.model.wording import nearest

REGION_KEY = "location-region"
OLD_REGION_KEY = "region"  # of older guides
PLACE_KEYS = (REGION_KEY, OLD_REGION_KEY, "country", "city", "timezone", "datacenter")

REGIONS = (
    *(f"na-ca-{part}" for part in ("west", "central", "prairie", "atlantic", "north")),
    *(f"na-us-{part}" for part in ("west", "southwest", "midwest", "southeast", "northeast")),
    *("central-america", "caribbean", "sa-north", "sa-west", "sa-south", "sa-brazil"),
    *(
        f"eu-{part}"
        for part in ("central", "east", "north", "southeast", "south", "southwest", "west")
    ),
    *(f"af-{part}" for part in ("east", "middle", "north", "south", "west")),
    *(f"as-{part}" for part in ("central", "east", "southeast", "south", "west")),
    *(f"oc-{part}" for part in ("aus", "nz", "mel", "mic", "pol")),
)


def regions_meant(text: str) -> list[str]:
    """Return the codes that a region's name may mean. None is in another country or continent."""
    name = re.sub(r"-?[0-9]+$", "", text.lower().replace("_", "-").replace(" ", "-"))
    if same := [code for code in REGIONS if name in (code, code.removeprefix("na-"))]:
        return same
    area, _, part = name.removeprefix("na-").partition("-")
    in_area = {
        code.rpartition("-")[2]: code
        for code in REGIONS
        if code.removeprefix("na-").startswith(f"{area}-")
    }
    if alike := [code for its_part, code in in_area.items() if part and part in its_part]:
        return alike
    mistyped = nearest(part, in_area, cutoff=0.85)
    return [in_area[mistyped]] if mistyped else []

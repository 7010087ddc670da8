"""The attributes that say where a provider is.

The codes are from the attribute schema of akash-network/console.
"""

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

from . import attributes, capacity, chain, gpus, placement, prices, storage, unknowns

__all__ = ["attributes", "capacity", "chain", "gpus", "placement", "prices", "storage", "unknowns"]

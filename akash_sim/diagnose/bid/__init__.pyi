from . import attributes, capacity, gpus, placement, prices, storage, unknowns

__all__ = ["attributes", "capacity", "gpus", "placement", "prices", "storage", "unknowns"]

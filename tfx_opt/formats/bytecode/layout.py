"""The numbers that the reader and the writer share."""

from enum import IntEnum

MAGIC = b"ML\xefR"
PADDING = b"\xcb"
ALIGNED = 0x80
"""In a section's first byte: its data starts after padding."""
DYNAMIC_SIZE = -(1 << 63)
PRODUCER = "tfx-opt"
MOVED = "tfx_opt.properties"
"""In a file of ours, the last attribute may be a dictionary with this key. No op refers to it, so other readers never
see it. By the name of each op that we only pass through, it lists the attributes that were its properties."""

# The bits that say which parts an op has.
HAS_ATTRIBUTES = 1
HAS_RESULTS = 2
HAS_OPERANDS = 4
HAS_SUCCESSORS = 8
HAS_REGIONS = 16
HAS_USE_ORDERS = 32
HAS_PROPERTIES = 64

# The kinds of resource.
BLOB, BOOLEAN, STRING = range(3)


class Version(IntEnum):
    """What each version of the format added."""

    DIALECT_VERSIONS = 1
    LAZY_REGIONS = 2
    USE_ORDERS = 3
    OPTIONAL_LOCATIONS = 4
    PROPERTIES = 5
    PACKED_SEGMENTS = 6
    LATEST = 6


class Section(IntEnum):
    STRINGS = 0
    DIALECTS = 1
    ENTRIES = 2
    ENTRY_SIZES = 3
    OPS = 4
    RESOURCES = 5
    RESOURCE_SIZES = 6
    DIALECT_VERSION = 7
    PROPERTIES = 8

    @property
    def title(self) -> str:
        return f"the section of {self.name.lower().replace('_', ' ')}"

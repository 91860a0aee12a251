"""Translation memories: pairs stored in SQLite, and looked up in either direction."""

from aligner.memory.importing import Imported, import_corpus, import_pairs
from aligner.memory.lookup import Match, search
from aligner.memory.managing import MemoryInfo, delete_entry, delete_memory, export_memory, list_memories

__all__ = [
    "Imported",
    "Match",
    "MemoryInfo",
    "delete_entry",
    "delete_memory",
    "export_memory",
    "import_corpus",
    "import_pairs",
    "list_memories",
    "search",
]

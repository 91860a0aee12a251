"""Models in memory. Each is loaded once, and leaves when it has been idle and nothing refers to it."""

from collections.abc import Callable, Hashable
from threading import Lock, Timer
from typing import Any, TypeVar
from weakref import WeakValueDictionary

Loaded = TypeVar("Loaded")

_models: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_holders: WeakValueDictionary[Hashable, Timer] = WeakValueDictionary()
_locks: dict[Hashable, Lock] = {}


def loaded(key: Hashable, load: Callable[[], Loaded], idle_seconds: float = 300) -> Loaded:
    """A failure is not remembered: the next call tries again. To keep a model warm, keep a reference."""
    with _locks.setdefault(key, Lock()):
        model: Loaded = _models.get(key) or load()
        if earlier := _holders.get(key):
            earlier.cancel()
        holder = Timer(idle_seconds, lambda: model)  # it does nothing but refer to the model until it ends
        holder.daemon = True
        holder.start()
        _models[key], _holders[key] = model, holder
        return model

"""Sorts of host arrays."""

import numpy as np
from numpy.typing import ArrayLike

from ._abi import Status
from ._arrays import Array, element_for, vector
from ._buffers import shared, to_shared
from ._errors import error_for
from ._link import Link
from ._policy import Policy
from ._steps import plan_step

_MOST_KEYS = 2**31 - 1


def _shared_keys(link: Link, keys: Array) -> Array:
    if len(keys) > _MOST_KEYS:
        raise error_for(Status.ERR_LIMIT, f"a sort has at most {_MOST_KEYS} keys, not {len(keys)}")
    element = element_for("keys", keys.dtype)
    return to_shared(link, keys, np.uint32 if element == np.uint8 else element)


def sort(link: Link, policy: Policy, given: ArrayLike, descending: bool) -> Array:
    keys = vector("keys", given)
    in_place = _shared_keys(link, keys)
    plan_step(link, policy, "sort", keys=in_place, descending=bool(descending)).run()
    return in_place.astype(keys.dtype)


def argsort(link: Link, policy: Policy, given: ArrayLike, descending: bool) -> Array:
    keys = _shared_keys(link, vector("keys", given))
    order = shared(link, len(keys), np.int32)
    plan_step(link, policy, "sort", keys=keys, sorted_values=order, descending=bool(descending)).run()
    return order.astype(np.intp)

"""Loading liblk, and the types of the functions that this package calls."""

import ctypes
import functools
import os
from ctypes import c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from typing import Any

from ._abi import lk_arg, lk_ga_problem, lk_policy, lk_step
from ._errors import NoLibrary

HOW_TO_INSTALL = (
    "lkd and liblk come from lkd's sources: there, run `./dev package` and install build/package/lkd_*.deb, "
    "or run `./dev demo && sudo make -C build/main install && sudo ldconfig`."
)

_POINTER, _TEXT, _STATUS = c_void_p, c_char_p, c_int
_TYPES = ("buffer", "matrix", "graph", "population")

# Names, then their result and their parameters.
PROTOTYPES: list[tuple[str, Any, list[Any]]] = [
    ("connect", _STATUS, [_TEXT, _POINTER]),
    ("connect_gpu", _STATUS, [c_uint, _POINTER]),
    ("disconnect hang_up solver_free plan_free", None, [_POINTER]),
    ("last_error info_text", _TEXT, [_POINTER]),
    *((f"{kind}_free", None, [_POINTER]) for kind in _TYPES),
    *((f"{kind}_keep", _STATUS, [_POINTER, _TEXT]) for kind in _TYPES),
    *((f"{kind}_open", _STATUS, [_POINTER, _TEXT, _POINTER]) for kind in _TYPES),
    *((f"arg_{kind}", lk_arg, [_TEXT, _POINTER]) for kind in (*_TYPES, "solver")),
    ("drop module_unload partition_delete partition_cancel", _STATUS, [_POINTER, _TEXT]),
    ("query partition_create", _STATUS, [_POINTER, _TEXT, _POINTER]),
    ("partition_resize", _STATUS, [_POINTER, _TEXT, c_uint, _POINTER]),
    ("buffer_create_typed", _STATUS, [_POINTER, c_int, c_int, c_size_t, _POINTER]),
    ("buffer_data", _POINTER, [_POINTER]),
    ("buffer_length info_count", c_size_t, [_POINTER]),
    ("buffer_write buffer_read", _STATUS, [_POINTER, c_size_t, _POINTER, c_size_t]),
    ("buffer_export submit", _STATUS, [_POINTER, _POINTER]),
    ("buffer_element matrix_precision population_element info_type_of descriptor", c_int, [_POINTER]),
    ("matrix_from_csr matrix_from_coo matrix_from_dense matrix_permute", _STATUS, [_POINTER] * 3),
    ("graph_from_arcs solver_create population_create", _STATUS, [_POINTER] * 3),
    ("matrix_rows matrix_cols matrix_entries graph_vertices graph_arcs info_integer", c_int64, [_POINTER]),
    ("graph_is_directed solver_is_singular", c_bool, [_POINTER]),
    ("population_get_problem", lk_ga_problem, [_POINTER]),
    ("population_save", _STATUS, [_POINTER, lk_policy, _TEXT]),
    ("population_load", _STATUS, [_POINTER, _TEXT, _POINTER, c_int64, _POINTER]),
    ("status_name", _TEXT, [c_int]),
    ("policy_default", lk_policy, []),
    ("arg_integer", lk_arg, [_TEXT, c_int64]),
    ("arg_real", lk_arg, [_TEXT, c_double]),
    ("arg_input", lk_arg, [_TEXT, c_uint]),
    ("arg_text arg_formula arg_result", lk_arg, [_TEXT, _TEXT]),
    ("step_set step_until step_results", lk_step, [_TEXT]),
    ("step_loop", lk_step, [c_uint32]),
    ("step_end", lk_step, []),
    ("step_stop_if", lk_step, [_TEXT, c_int]),
    ("plan_create", _STATUS, [_POINTER, lk_policy, _POINTER, c_size_t, _POINTER]),
    ("plan_cg plan_ga", _STATUS, [_POINTER, lk_policy, _POINTER, _POINTER]),
    ("plan_set_input", _STATUS, [_POINTER, c_uint, c_double]),
    ("plan_result", _TEXT, [_POINTER, c_uint, _POINTER]),
    ("run_for", _STATUS, [_POINTER, c_double, _POINTER]),
    ("wait", _STATUS, [_POINTER, c_uint64, c_double, _POINTER]),
    ("cancel", _STATUS, [_POINTER, c_uint64]),
    ("module_load", _STATUS, [_POINTER, _TEXT, _TEXT, _POINTER]),
    ("module_load_source", _STATUS, [_POINTER, _TEXT, _TEXT, c_size_t, _TEXT, _POINTER]),
    ("info_at", _POINTER, [_POINTER, c_size_t]),
    ("info_key", _TEXT, [_POINTER, c_size_t]),
    ("info_real", c_double, [_POINTER]),
]


@functools.cache
def library() -> ctypes.CDLL:
    """liblk. Each call of it releases the GIL."""
    try:
        loaded = ctypes.CDLL(os.environ.get("LK_LIBRARY") or "liblk.so.0")
        for names, result, parameters in PROTOTYPES:
            for name in names.split():
                function = getattr(loaded, f"lk_{name}")
                function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as cause:
        raise NoLibrary(
            f"cannot load liblk: {cause}. {HOW_TO_INSTALL} To use a build without installing it, "
            "set LK_LIBRARY to its build/main/.libs/liblk.so.0."
        ) from None
    return loaded

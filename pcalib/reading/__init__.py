"""From a file to a frame, in ``frame``.

``grid`` splits the text of a file or a ``workbook``, ``layout`` finds the table, ``columns``
parses it, ``cells`` says what a cell means, and ``misfits`` refuses what only looks like data.
"""

from pcalib.reading.frame import read_table

__all__ = ["read_table"]

"""From a file to a frame, in ``frame``.

The text of a file or a ``workbook`` is split into ``rows``, which make a ``grid``. ``layout``
finds the table in it, ``columns`` parses that, ``cells`` says what a cell means, and
``misfits`` refuses what only looks like data.
"""

from pcalib.reading.frame import read_table

__all__ = ["read_table"]

"""Dates before 1900 in XLSX. LibreOffice saves them as negative days, which calamine reads as times."""

import io
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cached_property
from zipfile import ZipFile

_NEGATIVE = re.compile(
    rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+\d+)"[^>]*>(?:<f[^<]*</f>)?<(?:\w+:)?v>(-[1-9][\d.]*)<'
)
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"')


class EarlyDates:
    """Those of one worksheet. Its XML is searched only once a cell has been read as a time."""

    def __init__(self, workbook: bytes, path: str) -> None:
        self._workbook, self._path = workbook, path

    def restored(self, cell: bytes, value: time) -> date | time:
        """The date in a cell such as B2, or `value` if it is truly a time."""
        return self._dates.get(cell, value)

    @cached_property
    def _dates(self) -> dict[bytes, date]:
        book = ZipFile(io.BytesIO(self._workbook))
        epoch = (
            datetime(1904, 1, 1)
            if _FROM_1904.search(book.read("xl/workbook.xml"))
            else datetime(1899, 12, 30)
        )
        dates: dict[bytes, date] = {}
        for cell, days in _NEGATIVE.findall(book.read(self._path)):
            with suppress(OverflowError, ValueError):  # a number that is no date
                moment = epoch + timedelta(seconds=round(float(days) * 86_400))
                dates[cell] = moment.date() if moment.time() == time() else moment
        return dates

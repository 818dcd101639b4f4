#!/usr/bin/env python3
"""Writes the binary fixtures in this directory with independent libraries. Requires NumPy and XlsxWriter."""

import gzip
import pickle
import zipfile
from pathlib import Path

import numpy
import xlsxwriter

DIRECTORY = Path(__file__).parent
HEADER = ("name", "latitude", "longitude")
CITIES = [("Köln", 50.9375, 6.9603), ("Zürich", 47.3769, 8.5417), ("Besançon", 47.2378, 6.0241),
          ("Liège", 50.6326, 5.5797)]


def write_rows(sheet, rows, first_row=0, columns=(0, 1, 2)):
    for row_index, row in enumerate(rows, first_row):
        for column, value in zip(columns, row):
            sheet.write(row_index, column, value)


def write_workbooks():
    with xlsxwriter.Workbook(DIRECTORY / "shared_strings.xlsx") as workbook:
        write_rows(workbook.add_worksheet("Notes"), [("year", "parcels"), (2023, 410), (2024, 530), (2025, 610)])
        hidden = workbook.add_worksheet("Old")
        write_rows(hidden, [HEADER, *CITIES[:2]])
        hidden.hide()
        sheet = workbook.add_worksheet("Stops")
        sheet.write("A1", "Delivery stops")
        write_rows(sheet, [HEADER, *CITIES], first_row=2, columns=(1, 3, 27))
        sheet.write_rich_string("B4", "K", workbook.add_format({"bold": True}), "öln")
        sheet.write_formula("D4", "=50+0.9375", None, 50.9375)
    with xlsxwriter.Workbook(DIRECTORY / "inline_strings.xlsx", {"constant_memory": True}) as workbook:
        write_rows(workbook.add_worksheet("Monday"), [HEADER, *CITIES])
        write_rows(workbook.add_worksheet("Tuesday"), [HEADER, *CITIES[:3]])


def main():
    write_workbooks()
    table = "".join(",".join(map(str, row)) + "\r\n" for row in [HEADER, *CITIES])
    (DIRECTORY / "windows_1252.csv").write_bytes(table.encode("cp1252"))
    (DIRECTORY / "utf16.txt").write_bytes(table.replace(",", "\t").encode("utf-16"))
    data = table.encode("utf-16-be")
    members = [gzip.compress(part, mtime=0) for part in (data[:50], data[50:])]
    (DIRECTORY / "two_members.csv.gz").write_bytes(b"".join(members))

    placemarks = "".join(f"<Placemark><name>{name}</name><Point><coordinates>{lon},{lat},0</coordinates></Point>"
                         "</Placemark>" for name, lat, lon in CITIES)
    with zipfile.ZipFile(DIRECTORY / "placemarks.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("files/icon.png", "")
        archive.writestr("doc.kml", f"<kml><Document>{placemarks}</Document></kml>")

    numpy.random.seed(1234)
    locs = numpy.random.uniform(size=(2, 5, 2))
    numpy.savez_compressed(DIRECTORY / "uniform_seed_1234.npz", depot=locs[:, 0], locs=locs.astype("float32"))
    (DIRECTORY / "instances.pkl").write_bytes(pickle.dumps(locs.tolist()))


if __name__ == "__main__":
    main()

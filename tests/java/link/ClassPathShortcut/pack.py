"""Writes the class path of ClassPathShortcut.sh. The argument is the folder that has Lookups."""
import struct
import sys
import warnings
import zipfile
from pathlib import Path


def class_file(name: str, label: str, parent: str = "java/lang/Object") -> bytes:
    """A public class with one constant, LABEL."""
    texts = [name, parent, label, "LABEL", "Ljava/lang/String;", "ConstantValue"]
    pool = b"".join(struct.pack(">BH", 1, len(text)) + text.encode() for text in texts)
    pool += struct.pack(">BHBHBH", 7, 1, 7, 2, 8, 3)
    field = struct.pack(">HHHHHIH", 0x19, 4, 5, 1, 6, 2, 9)
    return struct.pack(">IHHH", 0xCAFEBABE, 0, 52, 10) + pool + struct.pack(">5H", 0x21, 7, 8, 0, 1) + field + bytes(4)


def add(jar: zipfile.ZipFile, *names: str) -> None:
    for name in names:
        jar.writestr(f"{name}.class", class_file(name, str(jar.filename)))


def damage_data(path: Path, name: str) -> None:
    with zipfile.ZipFile(path) as jar:
        start = jar.getinfo(name).header_offset + 30 + len(name)
    data = bytearray(path.read_bytes())
    data[start] = 0xFF  # no block has this type
    path.write_bytes(data)


warnings.simplefilter("ignore")  # of the duplicate name
with zipfile.ZipFile("first.jar", "w", zipfile.ZIP_DEFLATED) as first:
    first.writestr("META-INF/MANIFEST.MF",
                   "Multi-Release: true\nPremain-Class: Lookups\n\nName: sealed/\nSealed: true\n")
    first.write(Path(sys.argv[1], "Lookups.class"), "Lookups.class")
    add(first, "p/First", "p/Deflated", "p/Versioned", "p/Twice", "p/WrongChecksum", "p/Damaged", "p/Slashed",
        "p/Shadowed", "r/Shadowed", "sealed/First")
    first.writestr("p/Stored.class", class_file("p/Stored", "stored"), zipfile.ZIP_STORED)
    padded = zipfile.ZipInfo("p/Padded.class")
    padded.extra = struct.pack("<HH", 0x7777, 1000) + bytes(1000)
    first.writestr(padded, class_file("p/Padded", "after a long header"))
    first.writestr("META-INF/versions/11/p/Versioned.class", class_file("p/Versioned", "for 11"))
    first.writestr("p/Twice.class", class_file("p/Twice", "the second"))
    first.writestr("p/Truncated.class", class_file("p/Truncated", "")[:-3])
    first.writestr("p/Misnamed.class", class_file("p/Other", ""))
    first.writestr("p/Orphan.class", class_file("p/Orphan", "", "p/Parent"))
    first.writestr("p/Parent.class", class_file("p/Parent", "", "p/Absent"))
    first.getinfo("p/WrongChecksum.class").CRC ^= 1
damage_data(Path("first.jar"), "p/Damaged.class")

Path("folder/q").mkdir(parents=True)
for loose in "q/First", "q/Loose", "Unpackaged", "odd:Name":
    Path(f"folder/{loose}.class").write_bytes(class_file(loose, "folder"))

with zipfile.ZipFile("prefixed.jar", "w", zipfile.ZIP_DEFLATED) as prefixed:
    add(prefixed, "p/Elsewhere", "p/Shadowed", "q/Loose", "q/Packed", "r/First", "r/Later", "r/Shadowed",
        "sealed/Intruder")
Path("prefixed.jar").write_bytes(b"#!/bin/sh\n" + Path("prefixed.jar").read_bytes())

with zipfile.ZipFile("signed.jar", "w") as signed:
    signed.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
    signed.writestr("META-INF/KEY.SF", "Signature-Version: 1.0\n")
    add(signed, "signed/First", "signed/Second")

"""Certificates for the console and the broker, with one clear line where they are wrong."""

import ssl
from typing import NoReturn

from ishara.core.errors import IsharaError


def _refuse_passphrase() -> NoReturn:
    raise OSError("the key has a passphrase")  # or OpenSSL would wait for somebody to type it


def load_certificate(context: ssl.SSLContext, certificate_file: str, key_file: str) -> None:
    try:
        context.load_cert_chain(certificate_file, key_file or None, _refuse_passphrase)
    except OSError as error:
        raise IsharaError(
            f"Cannot use the certificate {certificate_file} ({error.strerror or error}): "
            "give readable PEM files, with the key that belongs to it and no passphrase."
        ) from error

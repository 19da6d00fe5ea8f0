"""The layers of one mail, which `readers.message` puts together: MIME, charsets and HTML."""

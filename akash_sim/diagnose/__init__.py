"""From facts to findings, by subject: the bid, the hardware, and the running provider."""

"""The files that operators have, recognised, read and merged into one provider."""

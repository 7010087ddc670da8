"""What operators have, read into one provider."""

"""Why a demand on a Ray cluster stays pending. Ray itself is not needed."""

"""What a seat is shown, in words and as a picture."""

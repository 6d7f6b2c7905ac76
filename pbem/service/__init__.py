"""What people do with games, by whatever channel: mail, HTTP and the command line all call this."""

"""What happens with nobody asking: bots' moves, reminders and deadlines."""

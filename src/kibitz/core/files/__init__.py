"""What Kibitz stores and reads: whole files, versioned formats, strict JSON and tables."""

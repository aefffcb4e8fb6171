"""Study files and projects, with the migrations that open those of earlier releases."""

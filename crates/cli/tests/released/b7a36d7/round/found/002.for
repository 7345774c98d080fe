A.c

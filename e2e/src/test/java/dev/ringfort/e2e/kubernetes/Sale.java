package dev.ringfort.e2e.kubernetes;

/** A row of the table that the suite writes. */
record Sale(int id, String item) {}

package dev.ringfort.e2e.differential.history;

/** A column; {@code name} is written as in CQL, with quotes if it needs them. */
record Column(String name, Type type, Role role, boolean isUnfrozen) {
    enum Role {
        PARTITION,
        CLUSTERING,
        STATIC,
        REGULAR
    }

    boolean isKey() {
        return role == Role.PARTITION || role == Role.CLUSTERING;
    }

    String definition() {
        return name + " " + (isUnfrozen ? type.cql() : type.frozen()) + (role == Role.STATIC ? " STATIC" : "");
    }
}

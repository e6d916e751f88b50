package dev.ringfort.e2e.differential.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A user type as it is at this point of a history; ALTER TYPE changes it in place. For one thread. */
final class UserType implements Type {
    record Field(String name, Type type) {}

    private final String name;
    private final List<Field> fields;

    UserType(String name, List<Field> fields) {
        this.name = name;
        this.fields = new ArrayList<>(fields);
    }

    List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    void add(Field field) {
        fields.add(field);
    }

    void rename(Field field, String newName) {
        fields.set(fields.indexOf(field), new Field(newName, field.type()));
    }

    @Override
    public String cql() {
        return name;
    }

    @Override
    public List<Type> parts() {
        return fields.stream().map(Field::type).toList();
    }
}

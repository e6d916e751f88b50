package dev.ringfort.cluster.access;

import java.util.List;

/** What a role may do, by its own grants and by those of every role that it is in. Immutable. */
public final class Rights {
    private final List<Role> roles;
    private final boolean superuser;

    Rights(List<Role> roles) {
        this.roles = roles;
        superuser = roles.stream().anyMatch(role -> role.entry().superuser());
    }

    public Role role() {
        return roles.getFirst();
    }

    /** The role itself first. */
    public List<Role> roles() {
        return roles;
    }

    public boolean includes(String role) {
        return roles.stream().anyMatch(each -> each.name().equals(role));
    }

    public boolean isSuperuser() {
        return superuser;
    }

    public boolean allow(Grant wanted) {
        if (superuser) {
            return true;
        }
        for (Resource resource : wanted.resource().withParents()) {
            var enough = new Grant(resource, wanted.permission());
            for (Role role : roles) {
                if (role.grants().contains(enough)) {
                    return true;
                }
            }
        }
        return false;
    }
}

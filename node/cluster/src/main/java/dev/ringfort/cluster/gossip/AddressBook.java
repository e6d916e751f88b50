package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last known address of every node, remembered on disk so that a restart needs no seed. Gossip can rebuild the file, so trouble with it never stops a node. Any thread may look up;
 * only the control loop changes it.
 */
public final class AddressBook {
    private static final Logger LOG = LoggerFactory.getLogger(AddressBook.class);

    private final SealedFile file;
    private final Loop writer;
    private final Contact own;
    private final Map<HostId, Contact> contacts = new ConcurrentHashMap<>();

    /** Starts this node's next incarnation. Waits for the disk. */
    public AddressBook(Path path, HostId self, Ports ports) {
        file = new SealedFile(ports.disk(), path, "addresses", 1);
        writer = ports.scheduler().newWorker("addresses");
        load().forEach(each -> contacts.put(each.id(), each));
        Contact last = contacts.get(self);
        // The clock carries the order on if the file is lost; the file, if the clock goes back.
        long incarnation = Math.max(ports.clock().micros(), last == null ? 1 : last.incarnation() + 1);
        own = new Contact(self, ports.network().address(), incarnation);
        contacts.put(self, own);
        save();
    }

    public @Nullable InetAddress addressOf(HostId id) {
        Contact contact = contacts.get(id);
        return contact == null ? null : contact.address();
    }

    Contact own() {
        return own;
    }

    List<Contact> all() {
        return contacts.values().stream()
                .sorted(Comparator.comparing(Contact::id))
                .toList();
    }

    /** Takes the contact if it is newer than what is known, and says whether it was. */
    boolean learn(Contact contact) {
        Contact known = contacts.get(contact.id());
        if (contact.id().equals(own.id()) || (known != null && known.incarnation() >= contact.incarnation())) {
            return false;
        }
        put(contact);
        return true;
    }

    /** Takes an address at which the node has just answered, and says whether it was news. */
    boolean sighted(HostId id, InetAddress address) {
        Contact known = contacts.get(id);
        if (id.equals(own.id()) || (known != null && known.address().equals(address))) {
            return false;
        }
        put(new Contact(id, address, known == null ? 0 : known.incarnation()));
        return true;
    }

    void forget(HostId id) {
        contacts.remove(id);
        writer.execute(this::save);
    }

    private void put(Contact contact) {
        contacts.put(contact.id(), contact);
        writer.execute(this::save);
    }

    private List<Contact> load() {
        try {
            return file.read(in -> in.list(Contact::decode)).orElse(List.of());
        } catch (MalformedException damaged) {
            LOG.warn("The other nodes will be found through the seeds, or find this one: {}", damaged.getMessage());
            return List.of();
        }
    }

    private void save() {
        try {
            file.write(out -> out.list(all(), Contact::encode));
        } catch (UncheckedIOException failure) {
            LOG.warn("Cannot remember the nodes' addresses: {}", failure.getMessage());
        }
    }
}

package dev.ringfort.server.archive;

import java.util.Set;
import java.util.TreeSet;

/**
 * Deletes the files that no backup needs. A file is needed while the backup that uploads it is running, or a manifest, a part or
 * a claim lists it. A file that is not can never be needed again, so sweeps need no lock and may stop anywhere.
 */
record Sweep(Archive archive, Bucket bucket) {
    private static final int ATTEMPTS = 10;

    void run() {
        // First: a backup has begun before it uploads, so the owner of each of these is seen below unless it is
        // deleted.
        Set<String> candidates = bucket.list(StoredFile.FOLDER).keySet();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Set<String> records = bucket.list(Archive.BACKUPS).keySet();
            Set<String> unneeded = unneeded(candidates, records);
            // Otherwise a need may have passed from a backup that was deleted to one that was not listed yet.
            if (records.equals(bucket.list(Archive.BACKUPS).keySet())) {
                unneeded.forEach(bucket::delete);
                return;
            }
        }
        throw BackupException.forNow("the backups keep changing, so their unused files stay for now");
    }

    /** A record that cannot be read may need any file, and so ends the sweep. */
    private Set<String> unneeded(Set<String> candidates, Set<String> records) {
        Set<String> unneeded = new TreeSet<>(candidates);
        unneeded.removeIf(key -> !key.matches("files/[0-9a-f-]{36}/[^/]+"));
        for (String key : records.stream().filter(Archive::isWhole).toList()) {
            String name = Archive.nameIn(key);
            String kind = key.substring(Archive.BACKUPS.length() + name.length());
            boolean complete = records.contains(Archive.BACKUPS + name + Archive.MANIFEST);
            if (kind.equals(Archive.BEGUN) && !complete) {
                archive.findHeading(name)
                        .ifPresent(heading ->
                                unneeded.removeIf(file -> file.startsWith(StoredFile.folderOf(heading.id()))));
            } else if (complete
                    ? kind.equals(Archive.MANIFEST)
                    : kind.startsWith(Archive.CLAIMS) || kind.startsWith(Archive.PARTS)) {
                archive.read(name, key, Inventory::decode).stream()
                        .flatMap(Inventory::files)
                        .forEach(file -> {
                            file.keys().forEach(unneeded::remove);
                            unneeded.remove(Uploader.warningOf(file));
                        });
            }
        }
        return unneeded;
    }
}

ALTER TABLE "feed_documents" RENAME COLUMN "settled_fingerprints" TO "known_fingerprints";

-- Times are seconds since 1970.

CREATE TABLE site (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,  -- the root folder, or the URLs and lists that the crawl starts from
    folder TEXT,
    config TEXT,                -- the configuration file that lists it
    run INTEGER NOT NULL DEFAULT 0,
    refreshed INTEGER,
    crawl TEXT,                 -- the settings of an unfinished crawl
    crawl_active INTEGER
);

CREATE TABLE url (
    id INTEGER PRIMARY KEY,
    address TEXT NOT NULL UNIQUE,
    file TEXT,                  -- its path, if it is in an indexed folder
    is_local INTEGER NOT NULL DEFAULT 0,
    leads_to INTEGER,           -- the end of its redirects, or the plainest URL of the same page
    status TEXT,                -- works, dead or unverified; NULL if never checked
    reason TEXT,
    last_check INTEGER,
    last_success INTEGER,
    failures INTEGER NOT NULL DEFAULT 0  -- checks since the last success
);
CREATE INDEX url_by_file ON url (file) WHERE file IS NOT NULL;
CREATE INDEX url_by_end ON url (leads_to) WHERE leads_to IS NOT NULL;

CREATE TABLE entry (
    site INTEGER NOT NULL,
    url INTEGER NOT NULL,
    PRIMARY KEY (site, url)
) WITHOUT ROWID;

CREATE TABLE page (
    id INTEGER PRIMARY KEY,
    url INTEGER NOT NULL,
    site INTEGER NOT NULL,
    file TEXT,                  -- from the site's folder
    title TEXT,
    is_stylesheet INTEGER NOT NULL,
    links INTEGER NOT NULL,     -- with those that have no row, such as data: URLs
    run INTEGER NOT NULL,
    UNIQUE (url, site)
);

CREATE TABLE link (
    page INTEGER NOT NULL,
    number INTEGER NOT NULL,
    target INTEGER NOT NULL,
    fragment TEXT,
    written TEXT NOT NULL,
    text TEXT,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    PRIMARY KEY (page, number)
) WITHOUT ROWID;
CREATE INDEX link_by_target ON link (target);

CREATE TRIGGER drop_links AFTER DELETE ON page BEGIN
    DELETE FROM link WHERE page = old.id;
END;

-- The rest holds unfinished crawls, and is empty otherwise.

CREATE TABLE crawl_claim (
    site INTEGER, address TEXT, region INTEGER, wave INTEGER, cost INTEGER,
    PRIMARY KEY (site, address, region)
) WITHOUT ROWID;

CREATE TABLE crawl_queue (
    site INTEGER, wave INTEGER, address TEXT, visit TEXT,
    PRIMARY KEY (site, wave, address, visit)
) WITHOUT ROWID;

CREATE TABLE crawl_outcome (
    site INTEGER, address TEXT, outcome TEXT, identity INTEGER, is_followed INTEGER, is_noted INTEGER,
    PRIMARY KEY (site, address)
) WITHOUT ROWID;

CREATE TABLE crawl_body (
    site INTEGER, address TEXT, body BLOB,
    PRIMARY KEY (site, address)
);

-- The source of library.db: sqlite3 library.db < library.sql
CREATE TABLE member (
    member_id int NOT NULL PRIMARY KEY,
    name varchar(80) NOT NULL,
    email varchar(200) UNIQUE,
    joined date NOT NULL
);
CREATE TABLE book (
    isbn char(13) NOT NULL PRIMARY KEY,
    title varchar(300) NOT NULL,
    price decimal(7, 2)
);
CREATE TABLE loan (
    member_id int NOT NULL REFERENCES member,
    isbn char(13) NOT NULL REFERENCES book,
    lent date NOT NULL,
    renewals smallint NOT NULL DEFAULT 0,
    PRIMARY KEY (member_id, isbn, lent)
);
CREATE VIEW renewed AS SELECT isbn, lent FROM loan WHERE renewals > 0;

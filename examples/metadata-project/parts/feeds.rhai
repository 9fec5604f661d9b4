// The metadata, and the names that several parts of the project must agree on.

fn columns_of(feed, columns) {
    columns.filter(|column| column.feed == feed.feed)
}

fn package_name(feed) {
    `Import ${feed.feed}`
}

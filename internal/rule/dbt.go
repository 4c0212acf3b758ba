package rule

// DBTServer begins the name of a server that was read from a dbt manifest. The project's target follows.
const DBTServer = "dbt@"

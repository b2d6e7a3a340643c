from sqlalchemy import Double, Integer, Text

from cluckwork.db.schema.base import farm_table, optional, required

# A flock finds its standard by the name of its breed, whatever the case or accents.
breed_standards = farm_table(
    "breed_standards",
    required("breed_key", Text),
    required("age_week", Integer),
    required("breed", Text),
    required("lay_rate", Double),
    optional("feed_grams", Double),
    key=("breed_key", "age_week"),
)

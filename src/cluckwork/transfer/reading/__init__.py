"""Turn a spreadsheet file into typed rows. Nothing here touches the database."""

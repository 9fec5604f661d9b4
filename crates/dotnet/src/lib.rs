//! The .NET and Biml types that C# templates use.
